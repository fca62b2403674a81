"""A desk is an open project. Each change that a curator makes through it is one step of undo."""

from __future__ import annotations

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.changes import INCIDENTAL, Change, Step, Topic
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.core.references import References, stored_path
from wsd_desk.desk.core.resources import ProjectResource, fingerprints
from wsd_desk.desk.core.settings import Settings
from wsd_desk.desk.core.teaching import Teaching
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.formats.identifiers import normalised
from wsd_desk.iterables import Paths, as_tuple, grouped
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project import batches, check, file, predictions, removing, undo
from wsd_desk.project.answers import curator_key
from wsd_desk.project.deciding import AnswerWriter, Outdated
from wsd_desk.project.entries import (
    OF_MENTIONS,
    DocumentLog,
    Slot,
    mention_slot,
    new_id,
    subject_spans,
)
from wsd_desk.project.gold import Status
from wsd_desk.project.index import Index
from wsd_desk.project.lists import DocumentRow, Event, ImportRow, Lists, Show, TermRow
from wsd_desk.project.marks import fixed_marks, proposed_mentions
from wsd_desk.project.removing import Removed
from wsd_desk.project.renaming import Renaming, current_term
from wsd_desk.project.state import DocumentState, MentionState, read_state
from wsd_desk.project.store import Project, Writer
from wsd_desk.project.taught import TaughtGold
from wsd_desk.records import (
    Answer,
    Concept,
    ConceptId,
    Decision,
    Definition,
    Document,
    GoldDocument,
    How,
    Mention,
    MentionKey,
    Outcome,
    Prediction,
    SemanticType,
    Span,
    overlap,
)
from wsd_desk.vocabulary.starter import current_id

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.vocabulary import Vocabulary

__all__ = [
    "Change",
    "Choice",
    "Desk",
    "DocumentRow",
    "DocumentState",
    "Event",
    "ImportRow",
    "MentionState",
    "Outdated",
    "Removed",
    "Settings",
    "Show",
    "Status",
    "Step",
    "TermRow",
    "Topic",
]

_AT_ONCE = 200
"""A change to at most this many documents is indexed before it returns; a larger one by the next refresh."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A choice is an answer for `Desk.decide`. `concepts` are ids or sources' codes, or just one of them.

    `suggested` is what the desk suggested. With `seen`, the mention's state as the curator saw it, the choice is
    refused as `Outdated` if it would overrule an answer that came since.
    """

    mention: Mention
    concepts: Sequence[ConceptId] = ()
    outcome: Outcome = "any"
    suggested: ConceptId = ""
    seen: MentionState | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        ids = (self.concepts,) if isinstance(self.concepts, str) else tuple(self.concepts)
        if not all(isinstance(id_, str) and id_.strip() for id_ in ids):
            raise DeskError(f"A decision's concepts are ids, not {self.concepts!r}.")
        if self.outcome not in get_args(Outcome) or (self.outcome in ("any", "all")) != bool(ids):
            raise DeskError("A decision is either concepts, or one of none, not-a-term and unsure.")
        object.__setattr__(self, "concepts", tuple(dict.fromkeys(ids)))
        if len(self.concepts) == 1:  # one concept is no composite
            object.__setattr__(self, "outcome", "any")


class Desk:
    """A desk is an open project, which `Desk.open` or `Desk.create` gives.

    A change is on disk when its method returns. If the method raises, nothing changed.
    """

    def __init__(self, project: Project, curator: str, overrides: dict[str, str]) -> None:
        self.project, self.path, self._curator = project, project.path, curator
        self.overrides = overrides
        """These are the vocabulary and background that stand in for the project's own."""
        self.withheld: dict[MentionKey, ConceptId] = {}
        """A `Ranker` leaves here the suggestions that it hides, so that blind decisions can record them."""
        self._following = threading.RLock()
        self._subscribers: list[Callable[[Change], object]] = []
        self._resources: dict[str, ProjectResource] = {}
        self._seen = project.last_entry()
        self.finder, self._renaming = MentionFinder(None), Renaming()
        self.references = References(self.path, (), str)
        self.defined: dict[ConceptId, Concept] = {}
        """These are the concepts that curators have defined."""
        self.index = Index(project, self.refresh, overrides.get("vocabulary", ""))
        self._proposals = lru_cache(8)(lambda document, _seen: proposed_mentions(self._log(document)))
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
            self._on_offer,
            lambda id_: self._renaming.concept(id_),
        )
        """These are the lists and counts of the whole project, as of the last `refresh`."""
        self._load_settings()
        project.on_commit = self.follow

    @classmethod
    def open(
        cls,
        path: Path | str,
        curator: str = "",
        *,
        vocabulary: str | None = None,
        background: str | None = None,
    ) -> Desk:
        """Open a project. `vocabulary` and `background` stand in for the project's own until it is closed."""
        overrides = {k: name for k, name in (("vocabulary", vocabulary), ("background", background)) if name}
        fingerprints(overrides)
        project = Project(Path(path))
        try:
            batches.sweep(project)
            desk = cls(project, curator, overrides)
            check.warn_of(project, desk.migrated)
            return desk
        except BaseException:
            project.close()
            raise

    @classmethod
    def create(cls, path: Path | str, curator: str = "", *, overwrite: bool = False, **settings: Any) -> Desk:
        """Make an empty project with these `Settings`, and open it."""
        settings = {name: value for name, value in settings.items() if value is not None}
        settings |= fingerprints(settings)
        chosen = Settings().changed(settings)
        with atomic_write(Path(path), overwrite=overwrite) as made:
            file.create(made)
            with (
                closing(Project(made)) as project,
                project.action(curator, "create", undoable=False) as writer,
            ):
                for name in settings:
                    writer.set(Slot("setting", name), chosen.stored(name))
                writer.set(Slot("setting", "created"), writer.at)  # no log is empty, so each has a `secret`
        return cls.open(path, curator)

    def close(self) -> None:
        """Close the project. Every change is already saved."""
        self.index.close()
        self.project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def curator(self) -> str:
        """This is who makes the changes, spelt as the project knows them. In a part it defaults to its curator."""
        name = single_spaced(self._curator) or self.settings.part_for
        return self._names.get(curator_key(name), name)

    @curator.setter
    def curator(self, name: str) -> None:
        self._curator = name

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
        return self._resources["vocabulary"].missing or self._resources["background"].missing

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
        value = self.project.value(Slot("concept", id_)) or self.project.value(Slot("carried", id_))
        return _stored_concept(id_, value) if value else self.vocabulary.concept(id_)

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

    def _on_offer(self, mention: Mention) -> tuple[Sequence[ConceptId], Sequence[ConceptId]]:
        """Give the vocabulary's senses of a mention's term, and all the mention's candidates."""
        return self.finder.own_senses(mention), self.candidates.completed(mention).candidates

    def _proposed(self, mention: Mention) -> Sequence[ConceptId]:
        proposal = self._proposals(mention.document.hash, self._seen).get(mention.spans)
        return self._renaming.concepts(proposal.candidates) if proposal else ()

    def _own_id(self, code: str) -> ConceptId:
        return concept.id if (concept := self.resolve(code)) else code

    def term(self, typed: str) -> str:
        """Give the term that a user means: as typed if the project has it so, else normalised."""
        return typed if self.lists.tally(typed) else self.vocabulary.term(typed)

    # Following the project

    def action(self, label: str) -> AbstractContextManager[Writer]:
        """Group changes into one transaction and one step of undo. `label` completes "Undo …". Actions nest."""
        return self.project.action(self.curator, label)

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
                self.index.follow(self.finder.key)
            else:
                self._load_settings()
            documents = {slot.document for slot in slots} - {""}
            if 0 < len(documents) <= _AT_ONCE:
                self.index.update([self.project.number(document) or 0 for document in documents], self.read)
            self._seen = last
        for callback in self._subscribers:
            callback(change)

    def _load_settings(self) -> None:
        """Read the settings and added senses, and tell the index how terms are now found."""
        overrides: dict[str, Any] = self.overrides
        self.settings = settings = replace(Settings.from_stored(self.project.values("setting")), **overrides)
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
        self.defined = {
            id_: _stored_concept(id_, value) for id_, value in self.project.values("concept").items()
        }
        pairs = self.project.values("sense").values()
        added = grouped((spelt, id_) for term, id_ in pairs for spelt in {term, current_term(term)})
        senses = {term: self._renaming.concepts(ids) for term, ids in added.items()}
        terms = frozenset(self.project.values("term"))
        model = self._teaching.span_model() if self._learns_spans else None
        if (finder := MentionFinder(vocabulary, settings.highlights, senses, terms, model)) != before:
            self.finder = finder
        self.index.follow(self.finder.key, self.finder.changed_terms(before))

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
        finder, marks = self.finder, None
        with self.project.reading(log.entries):
            if (fixed := fixed_marks(log, finder.narrowing)) is not None:
                marked = finder.at(log.document, fixed)
                marks = frozenset(mention.spans for mention in marked)
                found = marked if finder.highlights.every_concept else found
            found = finder.find(log.document) if found is None else found
            return read_state(
                log,
                found,
                self._names,
                renaming=self._renaming,
                in_part=bool(self.settings.part_for),
                marks=marks,
            )

    def document_state(self, document: Document | str) -> DocumentState:
        """Read a document, given itself or by its hash, with the state of each mention."""
        return self.read(self._log(document if isinstance(document, str) else document.hash))

    def _log(self, document: str) -> DocumentLog:
        log = self.project.log(document)
        if log is None or not log.present:
            raise DeskError("That document is not in the project.")
        return log

    def mentions(self, document: Document | str) -> list[Mention]:
        """List a document's mentions in reading order."""
        return [state.mention for state in self.document_state(document).states.values()]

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
        return {log.document: self.read(log, found[log.document]) for log in logs if log.present}

    def gold(self, term: str | None = None) -> Iterator[Answer]:
        """Refresh, then go through the decisions that stand, each with the candidates that were on offer."""
        return (state.as_answer(state.gold) for state in self.lists.answered(term) if state.gold)

    def gold_documents(self, progress: Progress = silent) -> Iterator[GoldDocument]:
        """Refresh, then go through the documents whose gold has something to teach."""
        self.refresh(progress)
        return self._taught.documents()

    def is_blind(self, mention: Mention, share: float | None = None) -> bool:
        """Tell whether a mention is served with no suggestion. That is drawn once for a term in a document."""
        share = self.settings.blind_share if share is None else share
        if not share:
            return False
        # Widening a mention into another term does not draw again.
        beneath = self.finder.find(mention.document) if mention.origin == "added" else ()
        terms = {other.term for other in beneath if overlap(other.spans, mention.spans)} or {mention.term}
        drawn = (hashlib.blake2b(f"{mention.document.hash} {term}".encode(), digest_size=4) for term in terms)
        return any(int.from_bytes(each.digest()) < share * 2**32 for each in drawn)

    # Deciding

    def decide(self, choices: Choice | Iterable[Choice], how: How = "chosen", queue: str = "") -> None:
        """Record the curator's answers. With `how="adjudicated"` they overrule those given so far, rivals too."""
        if not self.curator:
            raise DeskError("A decision needs a curator's name.")
        choices = [choices] if isinstance(choices, Choice) else list(choices)
        what = f"“{choices[0].mention.text}”" if len(choices) == 1 else f"{len(choices):,} mentions"
        resolve = cache(self.resolve)
        label = f"{'adjudicate' if how == 'adjudicated' else 'decide'} {what}"
        with self._answering(label, [choice.mention for choice in choices]) as writers:
            for choice in choices:
                blind = how in ("chosen", "accepted") and self.is_blind(choice.mention)
                found = ((code, resolve(code, choice.mention.candidates)) for code in choice.concepts)
                names = dict((known.id, known.name) if known else (code, "") for code, known in found)
                decision = Decision(
                    choice.outcome,
                    tuple(names),
                    names=tuple(names.values()),
                    how="blind" if blind else how,
                    suggested=choice.suggested
                    or (self.withheld.get(choice.mention.key, "") if blind else ""),
                    queue=queue,
                    release=self.release,
                )
                writer = writers[choice.mention.document]
                state = writer.state(choice.mention)
                writer.answer(state, decision, self.candidates.offered(state.mention), choice.seen)

    @contextmanager
    def _answering(self, label: str, mentions: Sequence[Mention]) -> Iterator[dict[Document, AnswerWriter]]:
        with self.action(label) as writer:
            documents = self._documents_of(mentions)
            if absent := next((m.document for m in mentions if m.document not in documents), None):
                raise DeskError(f"Document {absent.id} is not in the project.")
            yield {
                document: AnswerWriter(writer, state, bool(self.settings.part_for))
                for document, state in documents.items()
            }
            if self._learns_spans:
                for log in self.project.logs(
                    state.number for state in documents.values() if state.marks is None
                ):
                    self.fix_marks(self.read(log))

    def fix_marks(self, seen: DocumentState) -> None:
        """In the every-concept scope, fix a document's marks once none is open, so that the finder adds no more.

        That happens by itself with the last decision.
        """
        if (
            self._learns_spans
            and seen.marks is None
            and all(s.status != "open" for s in seen.states.values())
        ):
            with self.action(f"finish document {seen.document.id}") as writer:
                writer.set(Slot("fixed", self.finder.narrowing, seen.document.hash), seen.found)

    def retract(self, mention: Mention) -> None:
        """Take back the curator's answer."""
        with self._answering(f"clear the decision on “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.retract(writer.state(mention))

    def note(self, mention: Mention, text: str) -> None:
        """Set the curator's note on a mention; empty text removes it."""
        self._set(f"note “{mention.text}”", mention_slot("note", mention.key, self.curator), text)

    def flag(self, mention: Mention, reason: str = "flagged") -> None:
        """Put a mention in the flagged queue; an empty reason takes it out."""
        self._set(
            f"{'flag' if reason else 'unflag'} “{mention.text}”", mention_slot("flag", mention.key), reason
        )

    def set_guideline(self, term: str, text: str, concept: ConceptId = "") -> None:
        """Set the guideline for a term, or for one of its senses. Empty text removes it."""
        subject = f"{term}\t{concept}"
        with self.action(f"change the guideline for “{term}”") as writer:
            for other in {subject, *self.project.values("guideline")}:  # it may be stored under an earlier id
                if self.lists.guided(other) == self.lists.guided(subject):
                    writer.set(Slot("guideline", other), (other == subject and text.strip()) or None)

    def _set(self, label: str, slot: Slot, text: str) -> None:
        with self.action(label) as writer:
            writer.set(slot, text.strip() or None)

    # Mentions and senses

    def add_mention(self, document: Document, span: Span) -> Mention:
        """Add a mention that was missed. Its candidates are the vocabulary's for that text, if any."""
        mention = self._mention_at(document, span)
        if existing := self.document_state(document).states.get(mention.spans):
            return existing.mention
        with self._answering(f"add “{mention.text}”", [mention]) as writers:
            writers[document].place(mention)
        return mention

    def resize(self, mention: Mention, span: Span, *, adjudicate: bool = False) -> Mention:
        """Move a mention's ends, with the curator's own answer or imported gold. Another's answer then disputes it."""
        moved = self._mention_at(mention.document, span)
        if moved.spans == mention.spans:
            return mention
        with self._answering(f"change “{mention.text}” to “{moved.text}”", [mention]) as writers:
            writer = writers[mention.document]
            state = writer.state(mention)
            if writer.state(moved).gold and moved.spans not in state.rival_spans:
                raise DeskError(f"“{moved.text}” is already a decided mention.")
            offered = moved.candidates or self.candidates.offered(state.mention)
            candidates = moved.candidates or state.mention.candidates
            moved = replace(moved, candidates=candidates, entity_type=state.mention.entity_type)
            writer.move(state, moved, "adjudicated" if adjudicate else "chosen", offered)
        return moved

    def remove_mention(self, mention: Mention, *, adjudicate: bool = False) -> None:
        """Answer that there should be no mention here. It stays, disputed, while another curator's answer does."""
        with self._answering(f"remove “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.remove(writer.state(mention), "adjudicated" if adjudicate else "chosen")

    def set_entity_type(self, mention: Mention, entity_type: str) -> None:
        """Give a mention an entity type, such as Disease. Empty text leaves the type to the export."""
        with self._answering(f"change the type of “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.retype(writer.state(mention), single_spaced(entity_type))

    def _mention_at(self, document: Document, span: Span) -> Mention:
        chosen = document.text[span[0] : span[1]]
        text = chosen.strip()
        if not text or not 0 <= span[0] < span[1] <= len(document.text):
            raise DeskError("A mention needs some of the document's text.")
        start = span[0] + chosen.index(text)
        return replace(self.finder.mention_at(document, (start, start + len(text))), origin="added")

    def ignore_term(self, term: str) -> None:
        """Stop highlighting a term. Its decided mentions stay."""
        highlights = self.settings.highlights
        with self.action(f"ignore “{term}”") as writer:
            writer.set(Slot("term", term), None)
            self.configure(highlights=replace(highlights, ignored=highlights.ignored | {term}))

    def add_sense(self, term: str, concept: ConceptId) -> None:
        """Offer a concept for every mention of a term, under the next free digit."""
        with self.action(f"add a sense to “{term}”") as writer:
            added = self.finder.senses.get(term, ())
            # Senses that only gold gave the term come after the added ones, and must keep their digits.
            before = [
                c for c in self._taught.senses(term) if c not in (*added, *self.finder.exact_senses(term))
            ]
            for id_ in dict.fromkeys([*before, concept]):
                writer.set(Slot("sense", f"{term}\t{id_}"), [term, id_])

    def define_concept(self, name: str, definition: str = "") -> Concept:
        """Make a local concept, for a sense that the vocabulary lacks."""
        name = single_spaced(name)
        if not name:
            raise DeskError("A concept needs a name.")
        id_ = f"LOCAL:{new_id()[:8]}"
        definitions = [{"text": definition.strip(), "source": "LOCAL"}] if definition.strip() else []
        with self.action(f"define “{name}”") as writer:
            writer.set(Slot("concept", id_), {"name": name, "definitions": definitions})
        return self.concept(id_) or Concept(id_, name)

    # The project

    def remove_document(self, document: Document) -> Removed:
        """Hide a document with its decisions."""
        with self.action(f"remove document {document.id}") as writer:
            return removing.remove_document(writer, self._log(document.hash))

    def remove_import(self, id_: str) -> Removed:
        """Remove what only this import brought, except the documents in which curators have decided."""
        about = self.project.value(Slot("import", id_))
        if not about:
            raise DeskError(f"{self.path} has no import “{id_}”.")
        with self.action(f"remove the import of {about['name']}") as writer:
            writer.set(Slot("import", id_), None)
        return removing.count_removed(self.project, id_)

    def configure(self, **changes: Any) -> None:
        """Change some `Settings`."""
        what = " and ".join(name.replace("_", " ") for name in changes)
        changes |= fingerprints(changes)
        changed = self.settings.changed(changes)
        with self.action(f"change the {what}") as writer:
            for name in changes:
                self.overrides.pop(name, None)
                writer.set(Slot("setting", name), changed.stored(name))

    def set_references(self, paths: Paths) -> None:
        """Name the other projects whose gold `learned` starts from. `references.files` lists them."""
        named = dict(
            zip(self.references.files, self.references.paths, strict=True)
        )  # these may be missing now
        stored = (named.get(Path(path)) or stored_path(self.path, Path(path)) for path in as_tuple(paths))
        self.configure(references=tuple(dict.fromkeys(stored)))

    def undo_label(self, *, redo: bool = False) -> str | None:
        """Say what `undo`, or redo, would act on."""
        return undo.next_label(self.project, self.curator, redo=redo)

    def undo(self) -> Step | None:
        """Take back the curator's last change, also from before the project was last closed."""
        return self._step(undo.step(self.project, self.curator, redo=False))

    def redo(self) -> Step | None:
        """Make again the change that the curator last undid."""
        return self._step(undo.step(self.project, self.curator, redo=True))

    def _step(self, step: tuple[str, list[Slot]] | None) -> Step | None:
        if step is None:
            return None
        label, slots = step
        mentions = Change.of(slots).mentions
        wide = len(mentions) > _AT_ONCE or any(slot.kind not in (*OF_MENTIONS, *INCIDENTAL) for slot in slots)
        gone = {slot.subject for slot in slots if slot.kind in ("import", "merge")} - self.project.live()
        hidden = sum(removing.count_removed(self.project, batch).decisions for batch in gone)
        return Step(label, mentions, wide, hidden)

    def last_touched(self) -> MentionKey | None:
        """Find where the curator left off: the mention of their last change, if that was a decision."""
        return undo.last_decided(self.project, self.curator)


def _stored_concept(id_: ConceptId, value: Mapping[str, Any]) -> Concept:
    definitions = tuple(Definition(**definition) for definition in value.get("definitions", ()))
    types = tuple(SemanticType(**type_) for type_ in value.get("types", ()))
    return Concept(id_, value["name"], definitions=definitions, types=types)
