"""A data card is worded here for people to read, as Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from wsd_desk.desk.exporting.card import Card
from wsd_desk.desk.exporting.relabelling import ENTITY_TYPES
from wsd_desk.formats.cards import BY_DOCUMENT, CARD_JSON
from wsd_desk.formats.registry import FORMATS, WRITERS, Holds
from wsd_desk.formats.stated import EVERY_CONCEPT
from wsd_desk.phrases import single_spaced

MAX_IDS_LISTED = 500
_ESTIMATE = "Measure", "Value", "95% interval"
_MEASURES = {
    "mentions": "Mentions that several curators answered",
    "cohen_kappa": "Cohen's κ",
    "fleiss_kappa": "Fleiss' κ",
    "krippendorff_alpha": "Krippendorff's α",
    "mean_cohen_kappa_over_terms": "Cohen's κ, as the mean over terms",
    "documents": "Documents that several curators finished",
    "span_f1": "F1 on spans",
    "concept_f1": "F1 with the concept",
    "type_f1": "F1 with the entity type",
}


def warnings(card: Card) -> list[str]:
    """Say where an unmarked span of a gold corpus must not be taken for a negative, and what types are in doubt."""
    facts, lines = WRITERS[card["format"]], list[str]()
    if card.get("silver") or facts.holds is Holds.SENSES:
        return lines
    if unfinished := card["unfinished_documents"]:
        lines.append(
            f"Warning: unfinished documents: {unfinished:,} of {card['documents']:,}. A model trained on them reads "
            "their gaps as negatives."
            + " To avoid that, export only the finished ones."
            * (not card["selection"]["finished"])
        )
        if not card["open_mentions_known"]:
            lines.append(
                "Without the vocabulary, only a document with every concept marked is known to be finished."
            )
    if narrow := [scope for scope in card["scope"] if not scope.startswith(EVERY_CONCEPT)]:
        lines.append(
            f"Scope: {'; '.join(narrow)}. Other concepts are not marked, even in finished documents."
        )
    if lines and not facts.says_finished:
        lines.append(
            f"{FORMATS[card['format']].title} cannot say this, so keep the data card with the corpus."
        )
    if disputed := card.get("disputed_types"):
        lines.append(
            f"Warning: mentions whose curators gave different entity types: {disputed:,}. Each has just one of them. "
            "Settle them in Review, or list them with `wsd-desk dispute list --kind type`."
        )
    return lines


def markdown(card: Card) -> str:
    parts, vocabulary, spans = list(card["parts"]), card["vocabulary"], card["span_agreement"]
    chosen = {key: value for key, value in card["selection"].items() if key not in ("gold_only", "finished")}
    summary = {
        "Format": card["format"],
        **({"Exported": card["exported"]} if card["exported"] else {}),
        "Decisions": "gold" if card["selection"]["gold_only"] else "each curator's answers, gold or not",
        **({"Chosen documents": "the finished ones"} if card["selection"]["finished"] else {}),
        **{f"Chosen by {key}": ", ".join(value) for key, value in chosen.items() if value},
        **{key.capitalize(): card[key] for key in ("documents", "mentions", "terms")},
        "Unfinished documents": card["unfinished_documents"],
        "Ids": "as each corpus has them, else the vocabulary's"
        if card["ids"] == "corpus"
        else card["ids"].upper(),
        "Entity types": ENTITY_TYPES[card["entity_types"]].lower(),
        "Annotated once": f"{card['annotated_once_share']:.1%}",
        "Imported with no count of annotators": f"{card['annotators_unknown_share']:.1%}",
        "With a local sense": f"{card['local_sense_share']:.1%}",
        "With a sense whose name or gloss is model-written": f"{card['model_written_sense_share']:.1%}",
        "Decided blind": f"{card['blind_share']:.1%}",
        "Decided in bulk": f"{card['bulk_share']:.1%}",
        "Vocabulary release": vocabulary["release"],
        "Names of concepts": "from unrestricted sources" if vocabulary["names_included"] else "not included",
        **({"Splits": _splits(**card["splits"])} if card["splits"] else {}),
    }
    unfinished = [row["id"] for row in card.get(BY_DOCUMENT, ()) if not row["finished"]]
    senses = (
        [row["term"], _sense(row), *(row["mentions"].get(part, 0) for part in parts)]
        for row in card["senses"]
    )
    sizes = ([part, *counts.values()] for part, counts in card["parts"].items())
    sections = [
        "# Data card\n\nWritten by WSD Desk. Offsets start at 0 and ends are exclusive.\n\n",
        *(f"**{plain(line)}**\n\n" for line in warnings(card)),
        section("Corpus", ["Item", "Value"], summary.items()),
        section(
            "Scope",
            ["Scope", "Finished documents", "Unfinished"],
            ([s, *n.values()] for s, n in card["scope"].items()),
        ),
        "In a finished document, what is in scope and unmarked is no mention.\n\n",
        _unfinished(unfinished),
        section("Parts", ["Part", "Documents", "Mentions"], sizes),
        section("Outcomes", ["Outcome", "Mentions"], card["outcomes"].items()),
        section("Left out", ["State", "Mentions"], card["left_out"].items()),
        section("Documents left out", ["Cause", "Documents"], card["documents_left_out"].items()),
        section("What became of imported mentions", ["State", "Mentions"], card["imported_mentions"].items()),
        section("Changed or left out on import", ["What", "Count"], card["import_remarks"].items()),
        section("Changed or left out for the format", ["What", "Count"], card["remarks"].items()),
        section(
            "Curators", ["Curator", "Mentions, with any that the format leaves out"], card["curators"].items()
        ),
        section(
            "Curators on a mention",
            ["Answered", "Agreed", "Mentions"],
            (r.values() for r in card["support"] if r["answered"]),
        ),
        section("How decisions were made", ["How", "Mentions"], card["how"].items()),
        section("Order in which mentions were served", ["Queue", "Mentions"], card["queues"].items()),
        section("Agreement on answers", _ESTIMATE, _estimates(card["agreement"])),
        section("Agreement on spans", _ESTIMATE, _estimates(spans) if spans["documents"] else ()),
        section(
            "Blind second annotations against the original, whose spans were given",
            ["Curator", "Mentions", "Same", "Other concept", "Other span", "Added", "Observed", "Cohen’s κ"],
            (
                ["" if value is None else value for value in row.values()]
                for row in card["second_annotations"]
            ),
        ),
        section(
            "Vocabulary", ["Release at the decision", "Mentions"], vocabulary["releases_of_decisions"].items()
        ),
        f"{plain(vocabulary['notice'])}\n\n" if vocabulary["notice"] else "",
        section("Sampling plan", ["Setting", "Value"], _worded(card["sampling_plan"] or {})),
        _verbatim("Guidelines", card["project_guidelines"]),
        section(
            "Guidelines for terms",
            ["Term", "Sense", "Guideline"],
            (row.values() for row in card["guidelines"]),
        ),
        section("Sense distribution", ["Term", "Sense", *parts], senses),
        section("Checksums", ["File", "SHA-256"], card["files"].items()),
    ]
    return "".join(sections)


def _splits(train: float, dev: float, test: float, seed: int, keep: bool) -> str:
    dealt = f"dealt out {train:g}, {dev:g}, {test:g} with seed {seed}" if dev or test else "in train"
    return f"the corpus's own; other documents are {dealt}" if keep else dealt


def _unfinished(ids: list[str]) -> str:
    more = f", and others that {CARD_JSON} lists" * (len(ids) > MAX_IDS_LISTED)
    return f"Unfinished: {plain(ids[:MAX_IDS_LISTED])}{more}.\n\n" if ids else ""


def _verbatim(title: str, text: str) -> str:
    """Return a section with text whose lines and indentation stay as they are."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"## {title}\n\n{fence}text\n{text}\n{fence}\n\n" if text else ""


def _sense(row: Card) -> str:
    named = (f"{id_} {name}".strip() for id_, name in zip(row["concepts"], row["names"], strict=True))
    sense = (" and " if row["outcome"] == "all" else " or ").join(named) or row["outcome"]
    return sense + " (model-written)" * row["model_written"]


def _estimates(figures: Card) -> list[tuple[str, Any, str]]:
    intervals = figures["intervals"]
    return [
        (_MEASURES.get(key, key.capitalize()), value, " to ".join(map(plain, intervals.get(key, ()))))
        for key, value in figures.items()
        if key != "intervals" and value not in (None, "")
    ]


def _worded(values: Card) -> list[tuple[str, Any]]:
    return [
        (key.replace("_", " ").capitalize(), value)
        for key, value in values.items()
        if value not in (None, "")
    ]


def section(title: str, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    body = "".join(f"| {' | '.join(map(plain, row))} |\n" for row in rows)
    return f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|\n{body}\n" if body else ""


def plain(value: Any) -> str:
    """Return a value as text that Markdown and HTML leave alone."""
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    text = value if isinstance(value, str) else ", ".join(value)
    text = re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", text)
    return "<br>".join(filter(None, map(single_spaced, text.splitlines())))
