"""The data card says what a corpus holds and how it was made, as JSON and as Markdown."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.publisher import Publisher
from wsd_desk.desk.exporting.selection import Selected
from wsd_desk.evaluation.stats.agreement import team_agreement
from wsd_desk.phrases import single_spaced
from wsd_desk.records import AnnotatedDocument, ConceptId

VERSION = 1
Card = dict[str, Any]


class Tally:
    """A tally counts the documents as they go out."""

    def __init__(self) -> None:
        self.documents: Counter[str] = Counter()  # by part
        self.senses: Counter[tuple[str, str, tuple[ConceptId, ...], str]] = (
            Counter()
        )  # term, outcome, concepts, part
        self.ways: Counter[tuple[str, str, str]] = Counter()  # how, queue, release
        self.candidates: set[tuple[ConceptId, ...]] = set()

    def count(self, documents: Iterable[AnnotatedDocument], part: str) -> Iterator[AnnotatedDocument]:
        for annotated in documents:
            self.documents[part] += 1
            for answer in annotated.answers:
                decision = answer.decision
                self.senses[answer.mention.term, decision.outcome, decision.concepts, part] += 1
                self.ways[decision.how, decision.queue, decision.release] += 1
                self.candidates.add(answer.mention.candidates)
            yield annotated

    def concepts(self) -> set[ConceptId]:
        return {id_ for ids in [*self.candidates, *(key[2] for key in self.senses)] for id_ in ids}


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def data_card(desk: Desk, tally: Tally, selected: Selected, publisher: Publisher, **export: Any) -> Card:
    """Return the card's content. `export` is what only the caller knows: the format, the choices and the checksums."""
    mentions, how = tally.senses.total(), _summed(tally.ways, 0)
    senses: dict[tuple[str, str, tuple[ConceptId, ...]], dict[str, int]] = defaultdict(dict)
    for (term, outcome, concepts, part), count in sorted(tally.senses.items()):
        senses[term, outcome, concepts][part] = count
    terms, team, info = {key[0] for key in senses}, team_agreement(selected.shared), desk.vocabulary.info
    by_part = _summed(tally.senses, 3)
    return {
        "data_card_version": VERSION,
        "exported": datetime.now(UTC).isoformat(timespec="seconds") if publisher.curator_names else "",
        "documents": tally.documents.total(),
        "mentions": mentions,
        "terms": len(terms),
        "parts": {
            part: {"documents": n, "mentions": by_part.get(part, 0)} for part, n in tally.documents.items()
        },
        "outcomes": _summed(tally.senses, 1),
        "left_out": dict(+selected.left_out),
        "curators": {
            publisher.curator(name) or "(imported gold)": count
            for name, count in selected.curators.most_common()
        },
        "how": how,
        "blind_share": how.get("blind", 0) / max(mentions, 1),
        "bulk_share": how.get("bulk", 0) / max(mentions, 1),
        "queues": {queue: count for queue, count in _summed(tally.ways, 1).items() if queue},
        "agreement": asdict(team.overall) | {"mean_cohen_kappa_over_terms": team.mean_over_terms.cohen_kappa},
        "vocabulary": {
            "release": desk.release,
            "releases_of_decisions": _summed(tally.ways, 2),
            "notice": "" if desk.lacks_vocabulary else info.notice,
            "names_included": publisher.licence.gives_names,
        },
        "sampling_plan": desk.settings.plan,
        "guidelines": [
            {"term": term, "concept": concept, "text": text}
            for (term, concept), text in desk.lists.guidelines().items()
            if term in terms or not export["selection"]["terms"]
        ],
        "senses": [
            {
                "term": term,
                "outcome": outcome,
                "concepts": ids,
                "names": list(map(publisher.licence.name, ids)),
                "mentions": n,
            }
            for (term, outcome, ids), n in senses.items()
        ],
        **export,
    }


def _summed(counts: Counter[Any], position: int) -> dict[str, int]:
    summed: Counter[str] = Counter()
    for key, count in counts.items():
        summed[key[position]] += count
    return dict(summed.most_common())


def markdown(card: Card) -> str:
    parts, vocabulary = list(card["parts"]), card["vocabulary"]
    chosen = {key: value for key, value in card["selection"].items() if key != "gold_only"}
    summary = {
        "Format": card["format"],
        **({"Exported": card["exported"]} if card["exported"] else {}),
        "Decisions": "gold" if card["selection"]["gold_only"] else "each curator's answers, gold or not",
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
    sections = [
        _section("Corpus", ["Item", "Value"], summary.items()),
        _section(
            "Parts", ["Part", "Documents", "Mentions"], ([p, *n.values()] for p, n in card["parts"].items())
        ),
        _section("Outcomes", ["Outcome", "Mentions"], card["outcomes"].items()),
        _section("Left out", ["State", "Mentions"], card["left_out"].items()),
        _section("Changed or left out for the format", ["What", "Count"], card["remarks"].items()),
        _section("Curators", ["Curator", "Mentions"], card["curators"].items()),
        _section("How decisions were made", ["How", "Mentions"], card["how"].items()),
        _section("Order in which mentions were served", ["Queue", "Mentions"], card["queues"].items()),
        _section("Agreement", ["Measure", "Value"], _worded(card["agreement"])),
        _section(
            "Vocabulary", ["Release at the decision", "Mentions"], vocabulary["releases_of_decisions"].items()
        ),
        f"{_plain(vocabulary['notice'])}\n\n" if vocabulary["notice"] else "",
        _section("Sampling plan", ["Setting", "Value"], _worded(card["sampling_plan"] or {})),
        _section("Guidelines", ["Term", "Sense", "Guideline"], (row.values() for row in card["guidelines"])),
        _section("Sense distribution", ["Term", "Sense", *parts], senses),
        _section("Checksums", ["File", "SHA-256"], card["files"].items()),
    ]
    return "# Data card\n\nWritten by WSD Desk. Offsets start at 0 and ends are exclusive.\n\n" + "".join(
        sections
    )


def _sense(row: Card) -> str:
    named = (f"{id_} {name}".strip() for id_, name in zip(row["concepts"], row["names"], strict=True))
    return (" and " if row["outcome"] == "all" else " or ").join(named) or row["outcome"]


def _worded(values: Card) -> list[tuple[str, Any]]:
    return [
        (key.replace("_", " ").capitalize(), value)
        for key, value in values.items()
        if value not in (None, "")
    ]


def _section(title: str, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    body = "".join(f"| {' | '.join(map(_plain, row))} |\n" for row in rows)
    return f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|\n{body}\n" if body else ""


def _plain(value: Any) -> str:
    """Return a value as text that Markdown and HTML leave alone."""
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    text = value if isinstance(value, str) else ", ".join(value)
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", single_spaced(text))
