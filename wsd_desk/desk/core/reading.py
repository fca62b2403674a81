"""An open project is read here, with its vocabulary, and followed as it changes."""

from __future__ import annotations

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Self

from wsd_desk.arguments import checked
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.changes import Change, Topic
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.core.hidden import EVERY_TERM, HiddenSenses
from wsd_desk.desk.core.references import References
from wsd_desk.desk.core.resources import ProjectResource, close_together
from wsd_desk.desk.core.settings import Settings
from wsd_desk.desk.core.state_reader import Basis, StateReader
from wsd_desk.desk.core.stored_concepts import carried_concept, local_concepts
from wsd_desk.desk.core.teaching import Teaching
from wsd_desk.errors import DeskError
from wsd_desk.formats.identifiers import normalised
from wsd_desk.iterables import grouped
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project import predictions
from wsd_desk.project.answers import curator_key
from wsd_desk.project.by_concept import ConceptLists
from wsd_desk.project.entries import (
    OF_MENTIONS,
    DocumentLog,
    Slot,
    subject_spans,
)
from wsd_desk.project.index import Index
from wsd_desk.project.lists import Lists
from wsd_desk.project.recent import LONG
from wsd_desk.project.renaming import Renaming, current_term
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.store import Project
from wsd_desk.project.taught import TaughtGold
from wsd_desk.records import (
    Answer,
    Concept,
    ConceptId,
    Document,
    GoldDocument,
    Mention,
    MentionKey,
    Prediction,
    overlap,
)
from wsd_desk.vocabulary.starter import current_id

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary

AT_ONCE = 200
"""A change to at most this many documents is indexed before it returns; a larger one by the next refresh."""
_HASH_LENGTH = len(Document("").hash)


class DeskReader:
    """This is the side of a `Desk` that changes nothing in the project."""

    def __init__(self, project: Project, curator: str, overrides: dict[str, str]) -> None:
        self.project, self.path, self._curator = project, project.path, curator
        self.overrides = overrides
        """These are the vocabulary and background that stand in for the project's own."""
        self.withheld: dict[MentionKey, ConceptId] = {}
        """A `Ranker` leaves here the suggestions that it hides, so that blind decisions can record them."""
        self._following = threading.RLock()
        self._subscribers: list[Callable[[Change], object]] = []
        self._resources: dict[str, ProjectResource] = {}
        self._states = StateReader(project, self._basis)
        self._seen, self._renamed = project.last_entry(), ""
        self.finder, self._renaming = MentionFinder(None), Renaming()
        self.references = References(self.path, (), str)
        self.defined: dict[ConceptId, Concept] = {}
        """These are the concepts that curators have defined."""
        self.index = Index(project, self.refresh, overrides.get("vocabulary", ""))
        self._proposals = lru_cache(8)(lambda document, _seen: self._states.proposed(self._log(document)))
        self._taught = TaughtGold(self.index)
        self._teaching = Teaching(self._taught, lambda: self.vocabulary, lambda: self.background)
        self.candidates = Candidates(
            lambda: self.finder, self._teaching.linker, self._taught.senses, self.is_blind, self._proposed
        )
        """This says what is on offer for a mention, in the light of the gold so far."""
        self.lists = Lists(
            self.index,
            self.refresh,
            self.read,
            self._digits,
            self.current_id,
        )
        """These are the lists and counts of the whole project, as of the last `refresh`."""
        self.by_concept = ConceptLists(self.index)
        """These find the gold by its concepts, as of the last `refresh`."""
        self._load_settings()
        project.on_commit = self.follow

    def close(self) -> None:
        """Close the project, and let go of its vocabulary and background. Every change is already saved."""
        self.index.close()
        self.project.close()
        self.finder = MentionFinder(None)
        self._teaching.forget()
        close_together(self._resources.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def curator(self) -> str:
        """This is who makes the changes, spelt as the project knows them. In a part it defaults to its curator."""
        return self.curator_named(single_spaced(self._curator) or self.settings.part_for)

    @curator.setter
    def curator(self, name: str) -> None:
        self._curator = name

    def curator_named(self, name: str) -> str:
        """Give the name that a curator now has in the project, by any that they have had."""
        return self._names.get(curator_key(name), single_spaced(name))

    def present_key(self, name: str) -> str:
        """Give the key under which a curator's answers are now read, by any name that they have had."""
        return curator_key(self.curator_named(name))

    @property
    def migrated(self) -> list[MentionState]:
        """List the mentions that were gold until this opening brought the file to the current format."""
        listed = self.project.values("migration").values() if self.project.file.migrated_from else ()
        places = [(document, subject_spans(subject)) for each in listed for document, subject in each]
        documents = {document: self.document_state(document) for document in dict(places)}
        return [state for document, spans in places if (state := documents[document].at(spans))]

    # Knowledge

    @property
    def vocabulary(self) -> Vocabulary:
        """This is the project's. If this computer lacks it, the starter serves for look-ups and no terms are found."""
        return self._resources["vocabulary"].store

    @property
    def background(self) -> Background:
        return self._resources["background"].store

    @property
    def lacks_vocabulary(self) -> bool:
        return bool(self._resources["vocabulary"].missing)

    @property
    def missing(self) -> str:
        """Say why the project's vocabulary or background cannot be used here, if so."""
        lacking = next((each for each in self._resources.values() if each.missing), None)
        if lacking and self.settings.part_for:
            return (
                f"This needs the lead's {lacking.kind} “{lacking.name}”, which is not on this computer. "
                "You can answer all of your part without it."
            )
        return lacking.missing if lacking else ""

    def warnings(self) -> list[str]:
        """Say what this computer lacks of the project's vocabulary and background, or has in another version."""
        return [
            each.warning for each in self._resources.values() if each.warning
        ] + self.references.warnings()

    def knowledge(self, excluded: Iterable[str] = ()) -> Knowledge:
        """Give what methods draw on. This refuses if the vocabulary or background is missing: no other stands in."""
        if self.missing:
            raise DeskError(self.missing)
        return Knowledge(
            self.vocabulary,
            self.background,
            frozenset(excluded),
            self.predictions,
            defined=lambda id_: self.defined.get(id_),
            references=self.references.read(),
        )

    def predictions(self, system: str, document: str) -> list[Prediction]:
        """List what another system said about the document with this hash."""
        stored = predictions.read(self.project, system, document)
        return [replace(each, concept=self._renaming.concept(each.concept)) for each in stored]

    def concept(self, id_: ConceptId) -> Concept | None:
        """Look a concept up in the vocabulary, or else as a curator defined it or a split carried it along."""
        if not self.lacks_vocabulary and (known := self.vocabulary.concept(id_)):
            return known
        if local := local_concepts(self.project.entries(Slot("concept", id_))):
            return local[id_]
        value = self.project.value(Slot("carried", id_))
        return carried_concept(id_, value) if value else self.vocabulary.concept(id_)

    @property
    def release(self) -> str:
        """This is the vocabulary's name and release, as decisions record it."""
        if self.lacks_vocabulary:
            return self.settings.vocabulary
        return f"{self.settings.vocabulary} {self.vocabulary.info.release}".strip()

    def concept_name(self, id_: ConceptId) -> str:
        """Give a concept's name, or its id if it has none here."""
        return (known.name if (known := self.concept(id_)) else "") or id_

    def resolve(self, code: str, candidates: Sequence[ConceptId] = ()) -> Concept | None:
        """Find the concept that an id or a source's code stands for. Of several, one of `candidates` is preferred."""
        if (concept := self.concept(code)) or code in candidates or self.lacks_vocabulary:
            return concept
        code = normalised(code)
        main = self.vocabulary.resolve(code)
        named = [id_ for id_ in main if id_ in candidates] or [
            each.id for each in self.vocabulary.concepts(candidates).values() if code in each.codes
        ]
        return next((self.concept(id_) for id_ in (*named, *main)), None)

    def _digits(self, mention: Mention, inventories: Sequence[Sequence[ConceptId]]) -> dict[ConceptId, int]:
        if (
            self.finder.hidden and self.lacks_vocabulary
        ):  # only the stored mention still has the hidden senses
            state = self.document_state(mention.document).at(mention.spans)
            mention = state.mention if state else mention
        return self.candidates.digits(mention, inventories)

    def current_id(self, stored: ConceptId) -> ConceptId:
        """Give the id that now stands for one in the log."""
        return self._renaming.concept(stored)

    def meant_id(self, stored: ConceptId) -> ConceptId:
        """Give the id that an answer in the log now stands for. A merged local concept means its heir."""
        return self._renaming.meant(stored)

    def _proposed(self, mention: Mention) -> Sequence[ConceptId]:
        proposal = self._proposals(mention.document.hash, self._seen).get(mention.spans)
        return self._renaming.concepts(proposal.candidates) if proposal else ()

    def _own_id(self, code: str) -> ConceptId:
        return concept.id if (concept := self.resolve(code)) else code

    def term(self, typed: str, *, any_case: bool = True) -> str:
        """Give the term that a user means: as typed if the project has it so, else normalised.

        If the project lacks that too, but has one term that differs only in letter case, `any_case` takes that one.
        """
        if self.lists.tally(typed):
            return typed
        term = self.vocabulary.term(typed)
        if not any_case or self.lists.tally(term):
            return term
        spellings = {typed.casefold(), term.casefold(), self.vocabulary.term(typed.lower())}
        alike = [row.term for row in self.lists.terms() if row.term.casefold() in spellings]
        return alike[0] if len(alike) == 1 else term

    # Following the project

    def subscribe(self, callback: Callable[[Change], object]) -> None:
        """Have `callback` told of every change, on the thread that made it or that noticed it in `follow`."""
        self._subscribers.append(callback)

    def follow(self) -> None:
        """Notice what has been written since the last call, also by another program. It is quick."""
        with self._following:
            if (last := self.project.last_entry()) == self._seen:
                return
            slots, external = self.project.written_between(self._seen[0], last[0])
            if external:
                self.project.file.record_seen()
            change = Change.of(slots, external) if slots else Change(frozenset(Topic), (), True)
            imports = (e.value for slot in slots if slot.kind == "import" for e in self.project.entries(slot))
            if any(
                {"system", "tagger"} & set(about or ()) for about in imports
            ):  # these are the content of a column
                change = replace(change, topics=change.topics | {Topic.SETTINGS})
            if slots and all(slot.kind in (*OF_MENTIONS, "fixed") for slot in slots):
                self.index.follow(self.finder.key + self._renamed)
            else:
                shown = self.defined, self.finder.hidden
                self._load_settings()
                edited = any(self.defined.get(id_, old) != old for id_, old in shown[0].items())
                if edited or self.finder.hidden != shown[1]:  # labels and rankings are out of date
                    change = replace(change, topics=change.topics | {Topic.SETTINGS})
            documents = {slot.document for slot in slots} - {""}
            if 0 < len(documents) <= AT_ONCE:
                self.index.update([self.project.number(document) or 0 for document in documents], self.read)
            self._seen = last
        for callback in self._subscribers:
            callback(change)

    def _load_settings(self) -> None:
        """Read the settings and added senses, and tell the index how terms are now found."""
        overrides: dict[str, Any] = self.overrides
        self.settings = settings = replace(Settings.from_stored(self.project.values("setting")), **overrides)
        former = dict(self._resources)
        for kind in ("vocabulary", "background"):
            wanted = (
                getattr(settings, kind),
                "" if kind in overrides else getattr(settings, f"{kind}_fingerprint"),
            )
            if not (known := self._resources.get(kind)) or (known.name, known.fingerprint) != wanted:
                self._resources[kind] = ProjectResource(kind, *wanted)
        self._names = self.project.curator_names()
        before, vocabulary = self.finder, None if self.lacks_vocabulary else self.vocabulary
        if vocabulary is not before.vocabulary:
            self._renaming = Renaming() if vocabulary is None else Renaming(partial(current_id, vocabulary))
        if vocabulary is not before.vocabulary or settings.references != self.references.paths:
            self.references = References(self.path, settings.references, self._own_id)
        with self.project.reading(entries := self.project.own("concept")):
            self.defined = local_concepts(entries)
        self._renaming.names = {id_: concept.name for id_, concept in self.defined.items()}
        with self.project.reading(self.project.own("hidden")):
            hidden = HiddenSenses.read(self.project.values("hidden").values(), self._renaming.concept)
        heirs = ((old, hidden.stand_in(EVERY_TERM, old)) for old in self.defined)
        self._renaming.merged = {old: new for old, new in heirs if new != old and new in self.defined}
        pairs = self.project.values("sense").values()
        added = grouped((spelt, id_) for term, id_ in pairs for spelt in {term, current_term(term)})
        senses = {term: self._renaming.concepts(ids) for term, ids in added.items()}
        terms = frozenset(self.project.values("term"))
        model = self._teaching.span_model() if self._learns_spans else None
        if (finder := MentionFinder(vocabulary, settings.highlights, senses, terms, model, hidden)) != before:
            self.finder = finder
        # Joining two curators, or two local concepts, can change any mention's status.
        joined = *self.project.values("renamed").items(), *self._renaming.merged.items()
        renamed = "".join(f" {pair}" for pair in sorted(joined))
        changed = self.finder.changed_terms(before) if renamed == self._renamed else []
        self._renamed = renamed
        self.index.follow(self.finder.key + renamed, changed)
        if left := [each for kind, each in former.items() if each is not self._resources[kind]]:
            del before
            self._teaching.forget()
            close_together(left)

    @property
    def _learns_spans(self) -> bool:
        """A part holds the mentions that it was given, and finds none."""
        return self.settings.highlights.every_concept and not (self.settings.part_for or self.missing)

    def refresh(self, progress: Progress = silent) -> bool:
        """Bring lists and counts up to date, and tell if any document needed it. It is slow after a large change."""
        self.follow()
        index = partial(self.index.refresh, lambda document: self.finder.find(document), self.read, progress)
        changed = index()
        if self._learns_spans:
            self._teaching.retrain(progress)
            if self._teaching.span_model() is not self.finder.model:
                with self._following:
                    self._load_settings()
                changed |= index()
        return changed

    # One document, always current

    def read(self, log: DocumentLog, found: list[Mention] | None = None) -> DocumentState:
        return self._states.read(log, found)

    def _basis(self) -> Basis:
        renaming = self._renaming
        return Basis(self.finder, self._names, renaming, renaming.names, bool(self.settings.part_for))

    @checked
    def document_state(self, document: Document | str) -> DocumentState:
        """Read a document, given itself or by its hash, with the state of each mention."""
        return self.read(self._log(document if isinstance(document, str) else document.hash))

    def is_followed(self, seen: DocumentState) -> bool:
        """Tell whether a document is a long one, whose last reading is kept and brought up to date."""
        return len(seen.document.text) >= LONG and self._states.kept(seen.number) is not None

    def make_ready(self, seen: DocumentState) -> None:
        """Do beforehand what would slow the first decision in a long document. Another thread may call it."""
        if kept := self._states.kept(seen.number):
            _ = kept.places, kept.state.places
            self.index.update([seen.number], self.read)

    def _log(self, document: str) -> DocumentLog:
        log = self.project.log(document)
        if log is None or not log.present:
            hint = " To find one by its id, use curating.document_at." * (len(document) != _HASH_LENGTH)
            raise DeskError(f"That document is not in the project.{hint}")
        return log

    @checked
    def mentions(self, document: Document | str) -> list[Mention]:
        """List a document's mentions in reading order."""
        return [state.mention for state in self.document_state(document).states.values()]

    @checked
    def mention_state(self, mention: Mention) -> MentionState:
        """Read a mention's status, with all that has been said about it."""
        return self.mention_states([mention])[0]

    def mention_states(self, mentions: Iterable[Mention]) -> list[MentionState]:
        """Read the states of many mentions, with each document read once."""
        mentions = list(mentions)
        documents = self._documents_of(mentions)
        return [
            (m.document in documents and documents[m.document].at(m.spans)) or MentionState(m)
            for m in mentions
        ]

    def _documents_of(self, mentions: Iterable[Mention]) -> dict[Document, DocumentState]:
        """Read the states of these mentions' documents, without finding terms in them again."""
        found = defaultdict(list)
        for mention in mentions:
            found[mention.document].append(mention)
        logs = self.project.logs(filter(None, (self.project.number(document.hash) for document in found)))
        return {log.document: self._states.read_at(log, found[log.document]) for log in logs if log.present}

    @checked
    def gold(self, term: str | None = None) -> Iterator[Answer]:
        """Refresh, then go through the decisions that stand, each with the candidates that were on offer."""
        return (self._as_now(answer) for answer in self.lists.gold(term))

    def _as_now(self, answer: Answer) -> Answer:
        """Give an answer the names that its curator and local concepts now have. The index does not follow those."""
        decision = self._renaming.named(answer.decision)
        if (curator := self._names.get(curator_key(decision.curator), decision.curator)) != decision.curator:
            decision = replace(decision, curator=curator)
        return answer if decision is answer.decision else Answer(answer.mention, decision)

    def gold_documents(self, progress: Progress = silent) -> Iterator[GoldDocument]:
        """Refresh, then go through the documents whose gold has something to teach."""
        self.refresh(progress)
        return self._taught.documents()

    def is_blind(self, mention: Mention, share: float | None = None) -> bool:
        """Tell whether a mention is served with no suggestion. That is drawn once for a term in a document."""
        share = self.settings.blind_share if share is None else share
        if share in (0, 1):
            return bool(share)
        # Widening a mention into another term does not draw again.
        beneath = self.finder.find(mention.document) if mention.origin == "added" else ()
        terms = {other.term for other in beneath if overlap(other.spans, mention.spans)} or {mention.term}
        drawn = (hashlib.blake2b(f"{mention.document.hash} {term}".encode(), digest_size=4) for term in terms)
        return any(int.from_bytes(each.digest()) < share * 2**32 for each in drawn)
