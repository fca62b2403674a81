"""An open project, and the changes that a curator makes to it. Each is one step of undo."""

from __future__ import annotations

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from wsd_desk.desk.core.changes import Change, Step, Topic
from wsd_desk.desk.core.resources import ProjectResource, fingerprints
from wsd_desk.desk.core.settings import Settings
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project import batches, file, predictions, undo
from wsd_desk.project.entries import OF_MENTIONS, Slot, mention_slot, new_id
from wsd_desk.project.index import Index
from wsd_desk.project.lists import DocumentRow, Event, ImportRow, Lists, Show, TermRow
from wsd_desk.project.state import (
    HIDDEN,
    DocumentState,
    MentionState,
    Status,
    decision_value,
    mention_value,
    read_state,
)
from wsd_desk.project.store import DocumentLog, Project, Writer
from wsd_desk.records import (
    Answer,
    Concept,
    ConceptId,
    Decision,
    Definition,
    Document,
    How,
    Mention,
    MentionKey,
    Outcome,
    SemanticType,
    Span,
)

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
    "Settings",
    "Show",
    "Status",
    "Step",
    "TermRow",
    "Topic",
]

_BATCH_SECONDS = 0.012  # how long indexing may keep a key press waiting
_AT_ONCE = 200
"""A change to at most this many documents is indexed before it returns; a larger one by the next refresh."""


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer for `Desk.decide`. `suggested` is what the desk suggested, or would have if not blind."""

    mention: Mention
    concepts: tuple[ConceptId, ...] = ()
    outcome: Outcome = "any"
    suggested: ConceptId = ""

    def __post_init__(self) -> None:
        if self.outcome not in get_args(Outcome) or (self.outcome in ("any", "all")) != bool(self.concepts):
            raise DeskError("A decision is either concepts, or one of none, not-a-term and unsure.")


class Desk:
    """An open project. A change is on disk when its method returns; if the method raises, nothing changed."""

    def __init__(self, project: Project, curator: str, overrides: dict[str, str]) -> None:
        self.project, self.path, self.curator = project, project.path, curator
        self.overrides = overrides
        """These are the vocabulary and background that stand in for the project's own."""
        self.withheld: dict[MentionKey, ConceptId] = {}
        """A `Ranker` leaves here the suggestions that it hides, so that blind decisions can record them."""
        self._following = threading.RLock()
        self._subscribers: list[Callable[[Change], object]] = []
        self._resources: dict[str, ProjectResource] = {}
        self._senses: dict[str, tuple[ConceptId, ...]] = {}
        self._seen = project.last_entry()
        self.settings = Settings()
        self.index = Index(project, self.refresh, overrides.get("vocabulary", ""))
        self.lists = Lists(self.index, self.refresh, self.read, self.with_senses)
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
            return cls(project, curator.strip(), overrides)
        except BaseException:
            project.close()
            raise

    @classmethod
    def create(cls, path: Path | str, curator: str = "", *, overwrite: bool = False, **settings: Any) -> Desk:
        """Make an empty project with these `Settings`, and open it."""
        settings = {name: value for name, value in settings.items() if value is not None}
        settings |= fingerprints(settings)
        chosen = Settings(**settings)
        with atomic_write(Path(path), overwrite=overwrite) as made:
            file.create(made)
            with (
                closing(Project(made)) as project,
                project.action(curator, "create", undoable=False) as writer,
            ):
                for name in settings:
                    writer.set(Slot("setting", name), chosen.stored(name))
        return cls.open(path, curator)

    def close(self) -> None:
        self.index.close()
        self.project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        return [each.warning for each in self._resources.values() if each.warning]

    def knowledge(self, excluded: Iterable[str] = ()) -> Knowledge:
        """What methods draw on. Refuses if the vocabulary or background is missing: no other stands in."""
        if self.missing:
            raise DeskError(self.missing)
        read = partial(predictions.read, self.project)
        return Knowledge(self.vocabulary, self.background, frozenset(excluded), read)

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

    def resolve(self, code: str, candidates: Sequence[ConceptId] = ()) -> Concept | None:
        """Find the concept that an id or a source's code stands for. Of several, one of `candidates` is preferred."""
        if (concept := self.concept(code)) or code in candidates or self.lacks_vocabulary:
            return concept
        main = self.vocabulary.resolve(code)
        named = [id_ for id_ in main if id_ in candidates] or [
            each.id for each in self.vocabulary.concepts(candidates).values() if code in each.codes
        ]
        return next((self.concept(id_) for id_ in (*named, *main)), None)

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
            change = Change.of(slots, external) if slots else Change(frozenset(Topic), (), True)
            self._load_settings()
            self._seen = last
            documents = {slot.document for slot in slots} - {""}
            if 0 < len(documents) <= _AT_ONCE:
                self.index.update([self.project.number(document) or 0 for document in documents], self.read)
        for callback in self._subscribers:
            callback(change)

    def _load_settings(self) -> None:
        """Read the settings and added senses, and tell the index how terms are now found."""
        overrides: dict[str, Any] = self.overrides
        before, senses_before, resources = self.settings, self._senses, dict(self._resources)
        self.settings = settings = replace(Settings.from_stored(self.project.values("setting")), **overrides)
        for kind in ("vocabulary", "background"):
            wanted = (
                getattr(settings, kind),
                "" if kind in overrides else getattr(settings, f"{kind}_fingerprint"),
            )
            if not (known := resources.get(kind)) or (known.name, known.fingerprint) != wanted:
                self._resources[kind] = ProjectResource(kind, *wanted)
        senses = defaultdict(list)
        for term, concept in self.project.values("sense").values():
            senses[term].append(concept)
        self._senses = {term: tuple(concepts) for term, concepts in senses.items()}
        fingerprint = "" if self.lacks_vocabulary else self.vocabulary.info.fingerprint
        self._finder = f"{fingerprint} {settings.highlights.to_json()} {sorted(self._senses.items())}"
        # Adding a sense or ignoring a term concerns only the documents that have the term.
        ignored = settings.highlights.ignored - before.highlights.ignored
        narrow = resources == self._resources and before.highlights == replace(
            settings.highlights, ignored=settings.highlights.ignored - ignored
        )
        terms = ignored | {term for term, _ in self._senses.items() ^ senses_before.items()}
        self.index.follow(self._finder, sorted(terms) if narrow else ())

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
        with self.project.reading(page.entries):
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

    def gold(self, term: str | None = None) -> Iterator[Answer]:
        """Refresh, then go through the decisions that stand, `none` and `not-a-term` included."""
        return (Answer(s.mention, s.gold) for s in self.lists.answered(term) if s.gold)

    def is_blind(self, mention: Mention, share: float | None = None) -> bool:
        """Tell whether a mention is served with no suggestion. That is drawn once for a term in a document."""
        share = self.settings.blind_share if share is None else share
        if not share:
            return False
        drawn = hashlib.blake2b(f"{mention.document.hash} {mention.term}".encode(), digest_size=4).digest()
        return int.from_bytes(drawn) < share * 2**32

    # Deciding

    def decide(self, choices: Choice | Iterable[Choice], how: How = "chosen", queue: str = "") -> None:
        """Record the curator's answers. With `how="adjudicated"` they settle the answers given so far."""
        choices = [choices] if isinstance(choices, Choice) else list(choices)
        what = f"“{choices[0].mention.text}”" if len(choices) == 1 else f"{len(choices):,} mentions"
        with self.action(f"{'settle' if how == 'adjudicated' else 'decide'} {what}") as writer:
            self.write_decisions(writer, choices, how, queue)

    def write_decisions(self, writer: Writer, choices: Sequence[Choice], how: How, queue: str = "") -> None:
        """`decide`, as part of a larger action."""
        if not self.curator:
            raise DeskError("A decision needs a curator's name.")
        concepts = {id_: self.concept(id_) for id_ in {id_ for choice in choices for id_ in choice.concepts}}
        self._require_documents(choice.mention.document for choice in choices)
        for choice, state in zip(choices, self.mention_states(c.mention for c in choices), strict=True):
            ids = tuple(dict.fromkeys(choice.concepts))
            blind = how in ("chosen", "accepted") and self.is_blind(choice.mention)
            decision = Decision(
                choice.outcome,
                ids,
                names=tuple(known.name if (known := concepts[id_]) else "" for id_ in ids),
                curator=self.curator,
                how="blind" if blind else how,
                when=writer.at,
                suggested=choice.suggested or (self.withheld.get(choice.mention.key, "") if blind else ""),
                queue=queue,
                release=self.release,
                id=new_id(),
            )
            self._write_decision(writer, state, decision)

    def _write_decision(self, writer: Writer, state: MentionState, decision: Decision) -> None:
        mention, verdict = state.mention, state.verdict
        same = [d for d in (verdict, *state.answers) if d and d.sources and d.meaning == decision.meaning]
        if same:
            decision = replace(decision, sources=same[0].sources)
        if decision.how == "adjudicated":
            settles = [answer.id for answer in state.answers]
            writer.set(mention_slot("verdict", mention.key), decision_value(mention, decision, settles))
            return
        writer.set(mention_slot("decision", mention.key, self.curator), decision_value(mention, decision))
        if verdict and decision.how != "blind" and verdict.meaning != decision.meaning:
            slot = mention_slot("verdict", mention.key)
            if not self.project.value(slot)["settles"]:  # imported gold, which the curator saw and corrected
                writer.set(slot, None)

    def retract(self, mention: Mention) -> None:
        """Take back the curator's answer."""
        with self.action(f"clear the decision on “{mention.text}”") as writer:
            writer.set(mention_slot("decision", mention.key, self.curator), None)

    def note(self, mention: Mention, text: str) -> None:
        """Set the curator's note on a mention; empty text removes it."""
        self._set(f"note “{mention.text}”", mention_slot("note", mention.key, self.curator), text)

    def flag(self, mention: Mention, reason: str = "flagged") -> None:
        """Put a mention in the flagged queue; an empty reason takes it out."""
        self._set(
            f"{'flag' if reason else 'unflag'} “{mention.text}”", mention_slot("flag", mention.key), reason
        )

    def set_guideline(self, term: str, text: str, concept: ConceptId = "") -> None:
        self._set(f"change the guideline for “{term}”", Slot("guideline", f"{term}\t{concept}"), text)

    def _set(self, label: str, slot: Slot, text: str) -> None:
        with self.action(label) as writer:
            writer.set(slot, text.strip() or None)

    # Mentions and senses

    def add_mention(self, document: Document, span: Span) -> Mention:
        """Add a mention that was missed. Its candidates are the vocabulary's for that text, if any."""
        mention = self._mention_at(document, span)
        if existing := self.document_state(document).states.get(mention.spans):
            return existing.mention
        with self.action(f"add “{mention.text}”") as writer:
            writer.set(mention_slot("mention", mention.key), mention_value(mention))
        return mention

    def resize(self, mention: Mention, span: Span) -> Mention:
        """Move a mention's ends. The curator's decision, note and flag go along; others' stay at the old span."""
        moved = self._mention_at(mention.document, span)
        if moved.spans == mention.spans:
            return mention
        occupant = self.document_state(mention.document).states.get(moved.spans)
        if occupant and occupant.status != "open":
            raise DeskError(f"“{moved.text}” is already a decided mention.")
        if not moved.candidates:
            moved = replace(moved, candidates=mention.candidates)
        with self.action(f"change “{mention.text}” to “{moved.text}”") as writer:
            for slot in self._own_slots(mention):
                value = self.project.value(slot)
                if isinstance(value, dict):
                    value = {**value, **mention_value(moved)}
                writer.set(mention_slot(slot.kind, moved.key, slot.owner), value)
                writer.set(slot, None)
            writer.set(mention_slot("mention", mention.key), HIDDEN)
            writer.set(mention_slot("mention", moved.key), mention_value(moved))
        return moved

    def remove_mention(self, mention: Mention) -> None:
        """Remove a mention with the curator's decision on it. It stays while another curator's answer does."""
        with self.action(f"remove “{mention.text}”") as writer:
            for slot in self._own_slots(mention):
                writer.set(slot, None)
            writer.set(mention_slot("mention", mention.key), HIDDEN)

    def _own_slots(self, mention: Mention) -> list[Slot]:
        key = mention.key
        slots = [mention_slot("decision", key, self.curator), mention_slot("note", key, self.curator)]
        verdict = self.project.value(mention_slot("verdict", key))
        imported_gold = [mention_slot("verdict", key)] if verdict and not verdict["settles"] else []
        return [*slots, mention_slot("flag", key), *imported_gold]

    def _mention_at(self, document: Document, span: Span) -> Mention:
        self._require_documents([document])
        chosen = document.text[span[0] : span[1]]
        text = chosen.strip()
        if not text or not 0 <= span[0] < span[1] <= len(document.text):
            raise DeskError("A mention needs some of the document's text.")
        start = span[0] + chosen.index(text)
        candidates = () if self.lacks_vocabulary else self.vocabulary.senses(text)
        return Mention(
            document, ((start, start + len(text)),), self.vocabulary.term(text), candidates, "added"
        )

    def _require_documents(self, documents: Iterable[Document]) -> None:
        for document in set(documents):
            if not self.project.value(Slot("document", "", document.hash)):
                raise DeskError(f"Document {document.id} is not in the project.")

    def ignore_term(self, term: str) -> None:
        """Stop highlighting a term. Its decided mentions stay."""
        highlights = self.settings.highlights
        with self.action(f"ignore “{term}”") as writer:
            self.write_settings(writer, highlights=replace(highlights, ignored=highlights.ignored | {term}))

    def add_sense(self, term: str, concept: ConceptId) -> None:
        """Offer a concept for every mention of a term, under the next free digit."""
        with self.action(f"add a sense to “{term}”") as writer:
            writer.set(Slot("sense", f"{term}\t{concept}"), [term, concept])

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

    def remove_document(self, document: Document) -> None:
        with self.action(f"remove document {document.id}") as writer:
            writer.set(Slot("document", "", document.hash), None)

    def remove_import(self, id_: str) -> None:
        """Remove what an import brought, except documents that another import brought too."""
        about = self.project.value(Slot("import", id_))
        if not about:
            raise DeskError(f"{self.path} has no import “{id_}”.")
        with self.action(f"remove the import of {about['name']}") as writer:
            writer.set(Slot("import", id_), None)

    def configure(self, **changes: Any) -> None:
        """Change some `Settings`."""
        what = " and ".join(name.replace("_", " ") for name in changes)
        with self.action(f"change the {what}") as writer:
            self.write_settings(writer, **changes)

    def write_settings(self, writer: Writer, **changes: Any) -> None:
        """`configure`, as part of a larger action."""
        changes |= fingerprints(changes)
        changed = replace(self.settings, **changes)
        for name in changes:
            self.overrides.pop(name, None)
            writer.set(Slot("setting", name), changed.stored(name))

    def undo_label(self, *, redo: bool = False) -> str | None:
        """What `undo`, or redo, would act on."""
        return undo.next_label(self.project, self.curator, redo=redo)

    def undo(self) -> Step | None:
        """Take back the curator's last change, also from before the project was last closed."""
        return self._step(undo.step(self.project, self.curator, redo=False))

    def redo(self) -> Step | None:
        return self._step(undo.step(self.project, self.curator, redo=True))

    def _step(self, step: tuple[str, list[Slot]] | None) -> Step | None:
        if step is None:
            return None
        label, slots = step
        mentions = Change.of(slots).mentions
        return Step(
            label, mentions, len(mentions) > _AT_ONCE or any(s.kind not in OF_MENTIONS for s in slots)
        )

    def last_touched(self) -> MentionKey | None:
        """Find where the curator left off: the mention of their last change, if that was a decision."""
        return undo.last_decided(self.project, self.curator)
