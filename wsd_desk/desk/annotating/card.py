"""A silver corpus's card says that no person checked it, and how it was made."""

from wsd_desk import __version__
from wsd_desk.desk.annotating.annotator import Annotator
from wsd_desk.desk.exporting.card import Card, Tally
from wsd_desk.desk.exporting.card_page import plain, section

NOTICE = (
    "No person checked these annotations. A program suggested them, and some are wrong. They are not gold."
)


def silver_card(annotator: Annotator, tally: Tally, keep_spans: bool) -> Card:
    """Return the card's content, but for what the corpus's writer adds."""
    knowledge, labeller, gold = annotator.knowledge, annotator.labeller, annotator.gold.values()
    finished = sum(each.finished for each in gold)
    found = "learned from finished documents" if finished else "found by dictionary"
    return {
        **tally.sizes(),
        "silver": True,
        "notice": NOTICE,
        "program": f"WSD Desk {__version__}",
        "method": annotator.method,
        "spans": "the input's own" if keep_spans else found,
        "threshold": None if keep_spans else annotator.threshold,
        "learned_from": {
            "documents": len(gold),
            "finished_documents": finished,
            "mentions": sum(len(each.labels) for each in gold),
        },
        "scores": {f"{tenth / 10} to {(tenth + 1) / 10}": n for tenth, n in sorted(tally.scores.items())},
        "left_out": dict(+annotator.left_out),
        "vocabulary": {
            "release": labeller.release,
            "notice": knowledge.vocabulary.info.notice,
            "names_included": labeller.licence.gives_names,
        },
        "background": knowledge.background.info.name,
    }


def silver_markdown(card: Card) -> str:
    vocabulary = card["vocabulary"]
    summary = {
        **{key.capitalize(): card[key] for key in ("format", "documents", "mentions", "terms")},
        **{key.capitalize(): card[key] for key in ("program", "method", "spans", "background")},
        **({} if card["threshold"] is None else {"Threshold": card["threshold"]}),
        "Vocabulary release": vocabulary["release"],
        "Names of concepts": "from unrestricted sources" if vocabulary["names_included"] else "not included",
    }
    gold = ((key.replace("_", " ").capitalize(), count) for key, count in card["learned_from"].items())
    sections = [
        f"# Data card of a silver corpus\n\n**{card['notice']}**\n\nOffsets start at 0 and ends are exclusive.\n\n",
        section("Corpus", ["Item", "Value"], summary.items()),
        f"{plain(vocabulary['notice'])}\n\n" if vocabulary["notice"] else "",
        section("Gold that it learned from", ["Item", "Count"], gold),
        section("Scores", ["Probability of the concept", "Mentions"], card["scores"].items()),
        section("Outcomes", ["Outcome", "Mentions"], card["outcomes"].items()),
        section("Left out", ["Cause", "Spans"], card["left_out"].items()),
        section("Remarks", ["What", "Count"], card["remarks"].items()),
        section("Checksums", ["File", "SHA-256"], card["files"].items()),
    ]
    return "".join(sections)
