"""A document's state is read from its log here, and the latest readings are kept so that a key need not wait."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.project.entries import DocumentLog
from wsd_desk.project.gold import Spans
from wsd_desk.project.marks import fixed_marks, proposed_mentions
from wsd_desk.project.recent import Recent
from wsd_desk.project.renaming import Renaming
from wsd_desk.project.state import DocumentState
from wsd_desk.project.state.reading import StateReading, reading_of
from wsd_desk.project.store import Project
from wsd_desk.records import ConceptId, Mention


class Basis(NamedTuple):
    """This is all that a document's state depends on, other than its log."""

    finder: MentionFinder
    curator_names: Mapping[str, str]
    renaming: Renaming
    concept_names: Mapping[ConceptId, str]
    in_part: bool


class StateReader:
    """A kept reading serves only while `basis` gives what it gave when the reading was made."""

    def __init__(self, project: Project, basis: Callable[[], Basis]) -> None:
        self._project, self._basis = project, basis
        self._readings: Recent[tuple[Basis, StateReading]] = Recent()

    def kept(self, number: int) -> StateReading | None:
        """Give the last reading of a document, if it is one of the latest."""
        return kept[1] if (kept := self._readings.get(number)) else None

    def read(self, log: DocumentLog, found: list[Mention] | None = None) -> DocumentState:
        """Read a document's state, over the mentions that the finder gives or else over those `found`."""
        basis, marks, whole = self._basis(), None, found is None
        finder = basis.finder
        if whole and (known := self._recent_reading(log)):
            return known.state
        with self._project.reading(log.entries):
            if (fixed := fixed_marks(log, finder.narrowing)) is not None:
                marked = finder.at(log.document, fixed)
                marks = frozenset(mention.spans for mention in marked)
                found = marked if finder.highlights.every_concept else found
            found = finder.find(log.document) if found is None else found
            reading = reading_of(
                log, found, basis.curator_names, renaming=basis.renaming, in_part=basis.in_part, marks=marks
            )
        if whole:
            self._readings.keep(log.number, log.document, (basis, reading))
        return reading.state

    def proposed(self, log: DocumentLog) -> Mapping[Spans, Mention]:
        """Give the mentions that taggers propose in a document."""
        return known.ground.proposed if (known := self._recent_reading(log)) else proposed_mentions(log)

    def _recent_reading(self, log: DocumentLog) -> StateReading | None:
        """Bring a document's last reading up to date, if that is quicker than another."""
        basis, known = self._readings.get(log.number) or (None, None)
        if not known or basis != self._basis():
            return None
        with self._project.reading(log.entries):
            reading = known.following(log)
        if reading and reading is not known:
            self._readings.keep(log.number, log.document, (basis, reading))
        return reading

    def read_at(self, log: DocumentLog, mentions: list[Mention]) -> DocumentState:
        """Read a document for the sake of these mentions, without finding terms in it again."""
        known = self._recent_reading(log)
        if known and known.state.marks is not None and self._basis().finder.highlights.every_concept:
            return known.state  # fixed marks take the place of any that are found
        return known.with_found(mentions) if known else self.read(log, mentions)
