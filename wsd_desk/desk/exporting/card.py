"""The data card says what a corpus holds and how it was made, as JSON and as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.publisher import Publisher
from wsd_desk.desk.exporting.selection import Selected, Selection
from wsd_desk.evaluation.stats.agreement import team_agreement
from wsd_desk.phrases import single_spaced
from wsd_desk.records import AnnotatedDocument, ConceptId

VERSION = 1
Card = dict[str, Any]
_Sense = tuple[str, str, tuple[ConceptId, ...]]  # a term, an outcome and its concepts


class Tally:
    """A tally counts the documents as they go out."""

    def __init__(self) -> None:
        self.documents: Counter[str] = Counter()  # by part
        self.mentions: Counter[str] = Counter()  # by part
        self.senses: dict[_Sense, Counter[str]] = defaultdict(Counter)  # by part
        self.by: dict[str, Counter[str]] = {
            name: Counter() for name in ("outcome", "how", "queue", "release")
        }
        self.concepts: set[ConceptId] = set()
        self.scores: Counter[int] = Counter()  # by tenth

    def count(self, documents: Iterable[AnnotatedDocument], part: str) -> Iterator[AnnotatedDocument]:
        for annotated in documents:
            self.documents[part] += 1
            self.mentions[part] += len(annotated.answers)
            for name, counts in self.by.items():
                counts.update([getattr(answer.decision, name) for answer in annotated.answers])
            for answer in annotated.answers:
                mention, decision = answer.mention, answer.decision
                self.senses[mention.term, decision.outcome, decision.concepts][part] += 1
                self.concepts.update(mention.candidates, decision.concepts)
                if decision.score is not None:
                    self.scores[min(int(10 * decision.score), 9)] += 1
            yield annotated

    def sizes(self) -> Card:
        """Return what every card starts with."""
        return {
            "data_card_version": VERSION,
            "documents": self.documents.total(),
            "mentions": self.mentions.total(),
            "terms": len({term for term, _, _ in self.senses}),
            "parts": {
                part: {"documents": n, "mentions": self.mentions[part]} for part, n in self.documents.items()
            },
            "outcomes": dict(self.by["outcome"].most_common()),
        }


def data_card(
    desk: Desk, tally: Tally, selected: Selected, publisher: Publisher, selection: Selection
) -> Card:
    """Return the content of a gold corpus's card, but for what its writer adds: the format and the checksums."""
    by = {name: dict(counts.most_common()) for name, counts in tally.by.items()}
    mentions, how, terms = tally.mentions.total(), by["how"], {term for term, _, _ in tally.senses}
    team = team_agreement(selected.shared)
    return {
        **tally.sizes(),
        "exported": datetime.now(UTC).isoformat(timespec="seconds") if publisher.curator_names else "",
        "left_out": dict(+selected.left_out),
        "curators": {
            publisher.curator(name) or "(imported gold)": count
            for name, count in selected.curators.most_common()
        },
        "how": how,
        "blind_share": how.get("blind", 0) / max(mentions, 1),
        "bulk_share": how.get("bulk", 0) / max(mentions, 1),
        "queues": {queue: count for queue, count in by["queue"].items() if queue},
        "agreement": asdict(team.overall) | {"mean_cohen_kappa_over_terms": team.mean_over_terms.cohen_kappa},
        "vocabulary": {
            "release": desk.release,
            "releases_of_decisions": by["release"],
            "notice": "" if desk.lacks_vocabulary else desk.vocabulary.info.notice,
            "names_included": publisher.licence.gives_names,
        },
        "sampling_plan": desk.settings.plan,
        "guidelines": [
            {"term": term, "concept": concept, "text": text}
            for (term, concept), text in desk.lists.guidelines().items()
            if term in terms or not selection.terms
        ],
        "senses": [
            {
                "term": term,
                "outcome": outcome,
                "concepts": ids,
                "names": list(map(publisher.licence.name, ids)),
                "mentions": dict(sorted(parts.items())),
            }
            for (term, outcome, ids), parts in sorted(tally.senses.items())
        ],
        "selection": asdict(selection) | {"curators": list(map(publisher.curator, selection.curators))},
    }


def markdown(card: Card) -> str:
    parts, vocabulary = list(card["parts"]), card["vocabulary"]
    chosen = {key: value for key, value in card["selection"].items() if key not in ("gold_only", "finished")}
    summary = {
        "Format": card["format"],
        **({"Exported": card["exported"]} if card["exported"] else {}),
        "Decisions": "gold" if card["selection"]["gold_only"] else "each curator's answers, gold or not",
        **({"Chosen documents": "the finished ones"} if card["selection"]["finished"] else {}),
        **{f"Chosen by {key}": ", ".join(value) for key, value in chosen.items() if value},
        **{key.capitalize(): card[key] for key in ("documents", "mentions", "terms")},
        "Decided blind": f"{card['blind_share']:.1%}",
        "Decided in bulk": f"{card['bulk_share']:.1%}",
        "Vocabulary release": vocabulary["release"],
        "Names of concepts": "from unrestricted sources" if vocabulary["names_included"] else "not included",
        **({"Seed of the splits": str(card["splits"]["seed"])} if card["splits"] else {}),
    }
    senses = (
        [row["term"], _sense(row), *(row["mentions"].get(part, 0) for part in parts)]
        for row in card["senses"]
    )
    sizes = ([part, *counts.values()] for part, counts in card["parts"].items())
    sections = [
        "# Data card\n\nWritten by WSD Desk. Offsets start at 0 and ends are exclusive.\n\n",
        section("Corpus", ["Item", "Value"], summary.items()),
        section("Parts", ["Part", "Documents", "Mentions"], sizes),
        section("Outcomes", ["Outcome", "Mentions"], card["outcomes"].items()),
        section("Left out", ["State", "Mentions"], card["left_out"].items()),
        section("Changed or left out for the format", ["What", "Count"], card["remarks"].items()),
        section("Curators", ["Curator", "Mentions"], card["curators"].items()),
        section("How decisions were made", ["How", "Mentions"], card["how"].items()),
        section("Order in which mentions were served", ["Queue", "Mentions"], card["queues"].items()),
        section("Agreement", ["Measure", "Value"], _worded(card["agreement"])),
        section(
            "Vocabulary", ["Release at the decision", "Mentions"], vocabulary["releases_of_decisions"].items()
        ),
        f"{plain(vocabulary['notice'])}\n\n" if vocabulary["notice"] else "",
        section("Sampling plan", ["Setting", "Value"], _worded(card["sampling_plan"] or {})),
        section("Guidelines", ["Term", "Sense", "Guideline"], (row.values() for row in card["guidelines"])),
        section("Sense distribution", ["Term", "Sense", *parts], senses),
        section("Checksums", ["File", "SHA-256"], card["files"].items()),
    ]
    return "".join(sections)


def _sense(row: Card) -> str:
    named = (f"{id_} {name}".strip() for id_, name in zip(row["concepts"], row["names"], strict=True))
    return (" and " if row["outcome"] == "all" else " or ").join(named) or row["outcome"]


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
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", single_spaced(text))
