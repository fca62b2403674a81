"""Which of the ambiguous terms in a document are worth a curator's attention."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from wsd_desk.records import ConceptId, Document, Mention
from wsd_desk.text.stems import stem_words
from wsd_desk.vocabulary.about import STARTER_SOURCE
from wsd_desk.vocabulary.general import EVERYDAY, GENERAL_TYPES, GENERAL_WORDS
from wsd_desk.vocabulary.terms import term_key, term_of

if TYPE_CHECKING:
    from wsd_desk.vocabulary.store import Vocabulary

# What follows a word of a structured abstract's label, such as "STUDY DESIGN: ".
_REST_OF_LABEL = re.compile(r"[A-Z ,/&]{0,40}: ")
_SHORTEST_LABEL = 8  # with its colon and space; "COPD: a review" has no label


@dataclass(frozen=True, slots=True)
class Highlights:
    """A project's filter. An empty set restricts nothing.

    `groups` and `types` choose terms that have such a sense, and keep their other senses, since the curator
    has to be able to say that this is not the one meant. `sources` leaves out senses.
    """

    groups: frozenset[str] = frozenset()  # by name: "Disorders"
    types: frozenset[str] = frozenset()  # by id: "T047"
    sources: frozenset[str] = frozenset()
    wanted: frozenset[str] = frozenset()  # only these terms, whatever their types
    ignored: frozenset[str] = frozenset()
    general: bool = False  # also everyday words ("study"), and terms with only abstract senses ("high")

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value if isinstance(value, bool) else sorted(value) for name, value in values.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> Highlights:
        stored = stored or {}
        sets = {f.name: frozenset(stored.get(f.name, ())) for f in fields(cls) if f.name != "general"}
        return cls(**sets, general=bool(stored.get("general")))


class Highlighter:
    """One filter applied to one vocabulary. It judges each term once."""

    def __init__(self, vocabulary: Vocabulary, highlights: Highlights) -> None:
        self._vocabulary, self._highlights = vocabulary, highlights
        self._wanted, self._ignored = _terms(highlights.wanted), _terms(highlights.ignored)
        self.candidates = lru_cache(maxsize=100_000)(self._candidates)

    def mentions(self, document: Document) -> list[Mention]:
        text = document.text
        return [
            Mention(document, ((start, end),), term, candidates)
            for start, end, term, concepts in self._vocabulary.find(text)
            if len(concepts) > 1 and (candidates := self.candidates(term)) and not _in_label(text, start, end)
        ]

    def _candidates(self, term: str) -> tuple[ConceptId, ...]:
        """A term's senses, or none if it is not highlighted."""
        if term in self._ignored or (self._wanted and term not in self._wanted):
            return ()
        vocabulary, sources = self._vocabulary, self._highlights.sources
        rows = vocabulary.arrays.rows("term_keys", term_key(term))
        named_by = [vocabulary.name_sources[n] for n in vocabulary.arrays["term_sources"][rows].tolist()]
        pairs = zip(vocabulary.arrays["term_nodes"][rows].tolist(), named_by, strict=True)
        nodes = sorted({node for node, source in pairs if not sources or source in sources})
        if len(nodes) < 2 or not (self._wanted or self._suits(term, nodes, STARTER_SOURCE in named_by)):
            return ()
        return tuple(map(vocabulary.numbering.id, nodes))

    def _suits(self, term: str, nodes: list[int], in_starter: bool) -> bool:
        chosen = self._highlights
        senses = [self._vocabulary.types_at(node) for node in nodes]
        if not (chosen.general or in_starter) and term in GENERAL_WORDS:
            return False
        if chosen.groups or chosen.types:
            return any(t.group in chosen.groups or t.id in chosen.types for types in senses for t in types)
        if chosen.general or in_starter:
            return True
        if (
            term.isalpha()
            and term.islower()
            and self._vocabulary.concept_frequency(stem_words([term])) > EVERYDAY
        ):
            return False
        specific = sum(not types or any(t.id not in GENERAL_TYPES for t in types) for types in senses)
        return 2 * specific >= len(senses)


def _terms(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(form for text in typed for form in (text, term_of(text)))


def _in_label(text: str, start: int, end: int) -> bool:
    rest = text[start:end].isupper() and _REST_OF_LABEL.match(text, end)
    return bool(rest and rest.end() - start >= _SHORTEST_LABEL and end - start > 3)
