"""An open project with its vocabulary, its background and its index of mentions."""

from __future__ import annotations

import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from wsd_desk.desk.core.settings import Settings
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress, silent
from wsd_desk.project import predictions
from wsd_desk.project.entries import MALFORMED, Slot, subject_spans
from wsd_desk.project.file import ProjectError
from wsd_desk.project.index import Index, lot, split_ids
from wsd_desk.project.state import DocumentState, MentionState, read_state
from wsd_desk.project.store import DocumentLog, Project
from wsd_desk.records import Concept, ConceptId, Definition, Document, Mention, SemanticType

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary

_BATCH_SECONDS = 0.012  # how long indexing may keep a key press waiting


class Workspace:
    """The part of a `Desk` that knows where things come from. Any thread may use it."""

    def __init__(self, project: Project, curator: str, overrides: dict[str, str]) -> None:
        self.project = project
        self.path = project.path
        self.curator = curator
        self.overrides = overrides
        """The vocabulary and background that stand in for the project's own, as `Desk.open` takes them."""
        self._following = threading.RLock()
        self.settings = self._stored_settings()
        self._senses: dict[str, tuple[ConceptId, ...]] = {}
        self.index = Index(project, overrides.get("vocabulary", ""))
        self.follow()

    def close(self) -> None:
        self.index.close()
        self.project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Knowledge

    @cached_property
    def _vocabulary(self) -> tuple[Vocabulary, str]:
        try:
            return open_vocabulary(self.settings.vocabulary), ""
        except DeskError as error:
            return (
                open_vocabulary(),
                f"This project uses the vocabulary “{self.settings.vocabulary}”. {error}",
            )

    @cached_property
    def _background(self) -> tuple[Background, str]:
        from wsd_desk.desk.backgrounds import open_background

        try:
            return open_background(self.settings.background), ""
        except DeskError as error:
            return (
                open_background(),
                f"This project uses the background “{self.settings.background}”. {error}",
            )

    @property
    def vocabulary(self) -> Vocabulary:
        """The project's. If this computer lacks it, the starter serves for look-ups, and no terms are found."""
        return self._vocabulary[0]

    @property
    def background(self) -> Background:
        return self._background[0]

    @property
    def lacks_vocabulary(self) -> bool:
        return bool(self._vocabulary[1])

    @property
    def missing(self) -> str:
        """Why the project's vocabulary or background cannot be used here, if so."""
        return self._vocabulary[1] or self._background[1]

    def knowledge(self, excluded: Iterable[str] = ()) -> Knowledge:
        """What methods draw on. Refuses if the vocabulary or background is missing: no other stands in."""
        if self.missing:
            raise DeskError(self.missing)
        read = partial(predictions.read, self.project)
        return Knowledge(self.vocabulary, self.background, frozenset(excluded), read)

    def warnings(self) -> list[str]:
        """What this computer lacks of the project's vocabulary and background, or has in another version."""
        messages = []
        for kind, (used, missing) in (("vocabulary", self._vocabulary), ("background", self._background)):
            recorded = getattr(self.settings, f"{kind}_fingerprint")
            if missing:
                messages.append(missing)
            elif recorded and recorded != used.info.fingerprint and kind not in self.overrides:
                messages.append(
                    f"The {kind} “{getattr(self.settings, kind)}” on this computer differs from the one "
                    "that the project was set up with, so candidates and scores may differ."
                )
        return messages

    def concept(self, id_: ConceptId) -> Concept | None:
        """From the vocabulary, or else as a curator defined it or a split carried it along."""
        if not self.lacks_vocabulary and (known := self.vocabulary.concept(id_)):
            return known
        value = self.project.value(Slot("concept", id_)) or self.project.value(Slot("carried", id_))
        if not value:
            return self.vocabulary.concept(id_)
        return Concept(
            id_,
            value["name"],
            definitions=tuple(Definition(**definition) for definition in value.get("definitions", ())),
            types=tuple(SemanticType(**type_) for type_ in value.get("types", ())),
        )

    @property
    def release(self) -> str:
        """The vocabulary's name and release, as decisions record it."""
        if self.lacks_vocabulary:
            return self.settings.vocabulary
        return f"{self.settings.vocabulary} {self.vocabulary.info.release}".strip()

    # Following the project

    def _stored_settings(self) -> Settings:
        overrides: dict[str, Any] = self.overrides
        with self._sound("its settings"):
            return replace(Settings.from_stored(self.project.values("setting")), **overrides)

    @contextmanager
    def _sound(self, what: str) -> Iterator[None]:
        try:
            yield
        except MALFORMED as error:
            raise ProjectError(
                f"{self.path} is damaged: {what} cannot be read. Restore a backup of it."
            ) from error

    def follow(self, only_term: str = "") -> None:
        """Notice what has been written since the last call, by this desk or another program. It is quick.

        `only_term` promises that any change in how terms are found concerns that term alone.
        """
        with self._following:
            settings = self._stored_settings()
            for kind in ("vocabulary", "background"):
                if any(
                    getattr(settings, n) != getattr(self.settings, n) for n in (kind, f"{kind}_fingerprint")
                ):
                    self.__dict__.pop(f"_{kind}", None)
            self.settings = settings
            senses = defaultdict(list)
            for term, concept in self.project.values("sense").values():
                senses[term].append(concept)
            self._senses = {term: tuple(concepts) for term, concepts in senses.items()}
            fingerprint = "" if self.lacks_vocabulary else self.vocabulary.info.fingerprint
            self._finder = finder = (
                f"{fingerprint} {settings.highlights.to_json()} {sorted(self._senses.items())}"
            )
            if only_term:
                self.index.mark_term(only_term, finder)
            self.index.follow(finder)

    def refresh(self, progress: Progress = silent) -> bool:
        """Bring lists and counts up to date; true if any document needed it. Slow only after a large change."""
        self.follow()
        # A window refreshes on a worker, and its key presses wait for each batch. A script's batches can be long.
        budget = _BATCH_SECONDS * (10 if threading.current_thread() is threading.main_thread() else 1)
        total, done, size = self.index.stale_count(), 0, 8
        while numbers := self.index.stale(size):
            progress("Finding terms", min(done, total), total)
            seconds = self._index(numbers)
            done += len(numbers)
            size = max(4, min(2 * size, int(size * budget / (seconds + 1e-6))))
        return done > 0

    def _index(self, numbers: list[int]) -> float:
        """Gives the CPU time for which the index was held. Terms are found before that, with no lock."""
        finder = self._finder
        found = {number: self.found(document) for number, document in self.project.documents(numbers)}
        started = time.thread_time()
        self.index.update(
            numbers, lambda page: self.read(page, found[page.number] if finder == self._finder else None)
        )
        return time.thread_time() - started

    # One document, always current

    def found(self, document: Document) -> list[Mention]:
        """The ambiguous terms in a text, with the senses that curators have added to them."""
        if self.lacks_vocabulary:
            return []
        return [self.with_senses(m) for m in self.vocabulary.mentions(document, self.settings.highlights)]

    def with_senses(self, mention: Mention) -> Mention:
        added = self._senses.get(mention.term)
        return (
            replace(mention, candidates=tuple(dict.fromkeys(mention.candidates + added)))
            if added
            else mention
        )

    def read(self, page: DocumentLog, found: list[Mention] | None = None) -> DocumentState:
        found = self.found(page.document) if found is None else found
        with self._sound(f"the entries of document {page.document.id}"):
            return read_state(page, found)

    def document_state(self, document: Document | str) -> DocumentState:
        """A document, given itself or by its hash, with its mentions and where each stands."""
        page = self.project.page(document if isinstance(document, str) else document.hash)
        if page is None or not page.present:
            raise DeskError("That document is not in the project.")
        return self.read(page)

    def open_siblings(self, mention: Mention) -> list[Mention]:
        """The other open mentions of a mention's term in its document."""
        states = self.document_state(mention.document).states.values()
        return [
            s.mention
            for s in states
            if s.status == "open" and s.mention.term == mention.term and s.mention.spans != mention.spans
        ]

    def mentions(self, document: Document | str) -> list[Mention]:
        return [state.mention for state in self.document_state(document).states.values()]

    def mention_state(self, mention: Mention) -> MentionState:
        return self.mention_states([mention])[0]

    def mention_states(self, mentions: Iterable[Mention]) -> list[MentionState]:
        mentions = list(mentions)
        by_document = defaultdict(list)
        for mention in mentions:
            by_document[mention.document.hash].append(mention)
        pages = self.project.pages(filter(None, map(self.project.number, by_document)))
        known = {
            state.mention.key: state
            for page in pages
            if page.present
            for state in read_state(page, by_document[page.document.hash]).states.values()
        }
        return [known.get(mention.key) or MentionState(mention) for mention in mentions]

    def is_blind(self, mention: Mention, share: float | None = None) -> bool:
        """Whether a mention is among the random share that is served with no suggestion."""
        share = self.settings.blind_share if share is None else share
        # Scrambled again, so that the random queue does not serve the blind ones first.
        return share > 0 and zlib.crc32(b"blind %d" % lot(mention)) < share * 2**32

    def indexed(
        self, where: str, parameters: Iterable[Any] = ()
    ) -> Iterator[tuple[Mention, tuple[ConceptId, ...]]]:
        """The index's mentions that meet an SQL condition, in its order, each with its gold concepts."""
        rows = self.index.rows(
            f"SELECT document, spans, term, candidates, origin, gold FROM mentions WHERE {where}",
            [*parameters],
        )
        documents = dict(self.project.documents({row[0] for row in rows}))
        for number, spans, term, candidates, origin, gold in rows:
            yield (
                Mention(documents[number], subject_spans(spans), term, split_ids(candidates), origin),
                split_ids(gold),
            )
