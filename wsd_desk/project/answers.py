"""Answers as the log stores them: curators' decisions, adjudications and imported annotations."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from wsd_desk.project.entries import ANSWERS, HIDDEN, Entry, standing, subject_spans
from wsd_desk.records import ConceptId, Decision, Document, Mention, SourceLabel, Span


class StoredAnswer(NamedTuple):
    """A stored answer is a decision with its entry. An annotation that several imports brought has several."""

    entries: tuple[Entry, ...]
    value: Mapping[str, Any]
    decision: Decision

    @property
    def key(self) -> str:
        """This is what later answers name it by. It survives undo, merging and importing again."""
        return self.value.get("identity") or self.decision.id

    @property
    def imported(self) -> bool:
        return "identity" in self.value

    @property
    def adjudicated(self) -> bool:
        """Tell whether it is an adjudication, or was imported as gold."""
        return self.decision.how == "adjudicated"

    @property
    def removes(self) -> bool:
        return self.decision.outcome == "removed"

    @property
    def curator(self) -> str | None:
        """Give the key of the curator whose word it is, or None for imported gold."""
        return None if self.imported and self.adjudicated else curator_key(self.decision.curator)

    @property
    def authors(self) -> set[str]:
        """Name who knew of it when they marked other spans: its curator, or the imports that brought it."""
        if self.imported:
            return {f"{entry.source} {self.curator}" for entry in self.entries}
        return {self.curator or self.decision.id}  # with no name, it may be anybody's

    @property
    def saw(self) -> Sequence[str]:
        """List the keys of the answers that it overrules."""
        return self.value["settles"]

    @property
    def offered(self) -> tuple[ConceptId, ...]:
        """List the candidates that were on offer, without senses that curators had searched for or defined."""
        return tuple(self.value.get("offered", self.value["candidates"]))

    @property
    def moved_to(self) -> tuple[Span, ...] | None:
        """Give the spans that took a removed mention's place."""
        return subject_spans(self.value["moved_to"]) if "moved_to" in self.value else None


@lru_cache(maxsize=1 << 10)
def curator_key(name: str) -> str:
    """Reduce a name to what identifies its curator, whatever its letter case and spacing."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def identity(document: str, subject: str, curator: str | None, written: Decision) -> str:
    """Identify an annotation by its content, with its ids as the file has them. Gold has no `curator`."""
    outcome, concepts = written.meaning
    content = repr((document, subject, curator and curator_key(curator), outcome, sorted(concepts)))
    return hashlib.blake2b(content.encode(), digest_size=10).hexdigest()


def mention_value(mention: Mention) -> dict[str, Any]:
    value = {"term": mention.term, "candidates": mention.candidates, "origin": mention.origin}
    return {**value, "entity_type": mention.entity_type} if mention.entity_type else value


def mention_of(document: Document, spans: tuple[Span, ...], value: Mapping[str, Any]) -> Mention:
    candidates = tuple(value["candidates"])
    return Mention(document, spans, value["term"], candidates, value["origin"], value.get("entity_type", ""))


def decision_fields(decision: Decision) -> dict[str, Any]:
    return {name: value for name in Decision.__slots__ if (value := getattr(decision, name))}


def answer_value(
    mention: Mention, decision: Decision, saw: Iterable[str] = (), **more: Any
) -> dict[str, Any]:
    """Encode a decision with its mention, so that it outlives the vocabulary.

    `beside` lists the overlapping gold mentions that its curator saw and let be.
    """
    value = {
        "decision": decision_fields(decision),
        "settles": sorted(saw),
        "beside": [],
        **mention_value(mention),
    }
    return value | more


def decision_of(value: Mapping[str, Any]) -> Decision:
    fields = {"concepts": (), "names": (), **value["decision"]}
    fields["concepts"], fields["names"] = tuple(fields["concepts"]), tuple(fields["names"])
    if "sources" in fields:
        fields["sources"] = tuple([SourceLabel(**source) for source in fields["sources"]])
    return Decision(**fields)


def read_answers(entries: Sequence[Entry], present: Callable[[str], str] = str) -> list[StoredAnswer]:
    """Decode the answers that stand among all the entries about one mention, each once.

    `present` turns the key of any name that a curator has had into that of their present one.
    """
    if len(entries) == 1 and entries[0].kind in ANSWERS and entries[0].json:
        return [decoded(entries[0])]
    # Sorted, so that the order in which files were merged changes nothing.
    current = sorted(standing(entries), key=lambda entry: (not entry.supersedes, entry.at, entry.id))
    answers: dict[str, StoredAnswer] = {}
    withdrawn = _withdrawn(entries)
    for entry in current:
        if entry.kind in ANSWERS:
            answer = decoded(entry)
            if not entry.supersedes and any(is_same_import(answer, each, present) for each in withdrawn):
                continue
            twin = answers.get(answer.key)
            answers[answer.key] = twin._replace(entries=(*twin.entries, entry)) if twin else answer
    for entry in current:  # format 1 stored a removal in the mention's own slot
        hides = entry.kind == "mention" and entry.value == HIDDEN
        if hides and all(answer.curator != curator_key(entry.who) for answer in answers.values()):
            removal = Decision("removed", curator=entry.who, when=entry.at, id=entry.id)
            answers[entry.id] = StoredAnswer((), {"settles": (), "candidates": ()}, removal)
    return list(answers.values())


def is_same_import(one: StoredAnswer, other: StoredAnswer, present: Callable[[str], str] = str) -> bool:
    """Tell whether two imported answers are one annotation, perhaps from files that spell its ids differently."""
    curators = {each.curator and present(each.curator) for each in (one, other)}
    alike = len(curators) == 1 and one.decision.meaning == other.decision.meaning
    return one.imported and other.imported and (alike or one.key == other.key)


@lru_cache(maxsize=256)  # a key press reads its document several times
def decoded(entry: Entry) -> StoredAnswer:
    value = entry.value
    return StoredAnswer((entry,), value, decision_of(value))


def _withdrawn(entries: Sequence[Entry]) -> list[StoredAnswer]:
    """Find the imported answers that a curator has cleared or replaced. Importing them again revives nothing."""
    ids = {id_ for entry in entries if not entry.source for id_ in entry.supersedes.split()}
    return [decoded(e) for e in entries if e.id in ids and e.source and e.kind in ANSWERS and e.json]
