"""A desk is an open project. Each change that a curator makes through it is one step of undo."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from wsd_desk.arguments import checked
from wsd_desk.desk.core.changes import INCIDENTAL, Change, Step, Topic
from wsd_desk.desk.core.reading import AT_ONCE, DeskReader
from wsd_desk.desk.core.references import stored_path
from wsd_desk.desk.core.resources import fingerprints
from wsd_desk.desk.core.settings import Settings
from wsd_desk.desk.core.stored_concepts import carried_senses
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.phrases import single_spaced
from wsd_desk.project import batches, check, file, removing, undo
from wsd_desk.project.answers import curator_key
from wsd_desk.project.deciding import AnswerWriter, Outdated
from wsd_desk.project.entries import OF_MENTIONS, Slot, mention_slot, new_id
from wsd_desk.project.gold import Status
from wsd_desk.project.lists import DocumentRow, Event, ImportRow, Show, TermRow
from wsd_desk.project.removing import Removed
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.store import Project, Writer
from wsd_desk.records import Concept, ConceptId, Decision, Document, How, Mention, MentionKey, Outcome, Span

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

MAX_GUIDELINE = 200_000  # characters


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
    displaces: Sequence[tuple[Span, ...]] | None = field(default=None, compare=False, repr=False)
    """An adjudication removes the mentions at these spans, in place of its mention's rivals."""

    def __post_init__(self) -> None:
        is_one = isinstance(self.concepts, str) or not isinstance(self.concepts, Iterable)
        ids: tuple[Any, ...] = (self.concepts,) if is_one else tuple(self.concepts)
        if not all(isinstance(id_, str) and id_.strip() for id_ in ids):
            raise DeskError(f"A decision's concepts are ids, not {self.concepts!r}.")
        if self.outcome not in get_args(Outcome) or (self.outcome in ("any", "all")) != bool(ids):
            raise DeskError("A decision is either concepts, or one of none, not-a-term and unsure.")
        object.__setattr__(self, "concepts", tuple(dict.fromkeys(ids)))
        if len(self.concepts) == 1:  # one concept is no composite
            object.__setattr__(self, "outcome", "any")


class Desk(DeskReader):
    """A desk is an open project, which `Desk.open` or `Desk.create` gives.

    A change is on disk when its method returns. If the method raises, nothing changed.
    """

    def __new__(cls, project: object = None, *_: object, **__: object) -> Desk:
        if not isinstance(project, Project):
            raise DeskError("Open a project with Desk.open(path), or make one with Desk.create(path).")
        return super().__new__(cls)

    @classmethod
    @checked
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
    @checked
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

    def require_resources(self, vocabulary: str | None, background: str | None) -> None:
        """Refuse the name of a vocabulary or background that is not the one in use, and would be ignored."""
        for kind, name in (("vocabulary", vocabulary), ("background", background)):
            if name and name != (own := getattr(self.settings, kind)):
                raise DeskError(
                    f"The open project uses the {kind} “{own}”. For another, use Desk.open(path, {kind}={name!r})."
                )

    def action(self, label: str) -> AbstractContextManager[Writer]:
        """Group changes into one transaction and one step of undo. `label` completes "Undo …". Actions nest."""
        return self.project.action(self.curator, label)

    # Deciding

    @checked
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
                if choice.displaces is not None:
                    state = replace(state, rival_spans=tuple(choice.displaces))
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

        That happens by itself with the last decision. For a curator who was given a document in which nothing was
        found, this records that they have read it.
        """
        in_part = self.settings.part_for and self.settings.highlights.every_concept and seen.marks is None
        given = in_part or curator_key(self.curator) in seen.assignments.unread
        reader = self.curator if given and not (seen.states or seen.removed) else ""
        if reader or (
            self._learns_spans
            and seen.marks is None
            and all(s.status != "open" for s in seen.states.values())
        ):
            with self.action(f"finish document {seen.document.id}") as writer:
                writer.set(Slot("fixed", self.finder.narrowing, seen.document.hash, reader), seen.found)

    @checked
    def retract(self, mention: Mention) -> None:
        """Take back the curator's answer."""
        with self._answering(f"clear the decision on “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.retract(writer.state(mention))

    @checked
    def note(self, mention: Mention, text: str) -> None:
        """Set the curator's note on a mention; empty text removes it."""
        with self._answering(f"note “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.note(writer.state(mention), text)

    @checked
    def flag(self, mention: Mention, reason: str = "flagged") -> None:
        """Put a mention in the flagged queue; an empty reason takes it out."""
        with self.action(f"{'flag' if reason else 'unflag'} “{mention.text}”") as writer:
            writer.set(mention_slot("flag", mention.key), reason.strip() or None)

    def set_guideline(self, term: str, text: str, concept: ConceptId = "") -> None:
        """Set the guideline of a term, one of its senses or, with no term, the project. Empty text removes it."""
        if len(text) > MAX_GUIDELINE:
            raise DeskError(f"A guideline has at most {MAX_GUIDELINE:,} characters, not {len(text):,}.")
        if not term:
            self.require_whole("the whole project's guideline")
        subject, text = f"{term}\t{concept}", "\n".join(text.splitlines())
        with self.action(f"change the guideline for {f'“{term}”' if term else 'the project'}") as writer:
            for other in {subject, *self.project.values("guideline")}:  # it may be stored under an earlier id
                if self.lists.guided(other) == self.lists.guided(subject):
                    writer.set(Slot("guideline", other), (other == subject and text.strip()) or None)

    def require_whole(self, what: str) -> None:
        """Refuse, in a curator's part, to change what only the lead's project can."""
        if self.settings.part_for:
            raise DeskError(f"This is a curator's part. Only the lead can change {what}, and send an update.")

    # Mentions and senses

    @checked
    def add_mention(self, document: Document, span: Span) -> Mention:
        """Add a mention that was missed. Its candidates are the vocabulary's for that text, if any."""
        mention = self._mention_at(document, span)
        if existing := self.document_state(document).states.get(mention.spans):
            return existing.mention
        with self._answering(f"add “{mention.text}”", [mention]) as writers:
            writers[document].place(mention)
        return mention

    @checked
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

    @checked
    def remove_mention(self, mention: Mention, *, adjudicate: bool = False) -> None:
        """Answer that there should be no mention here. It stays, disputed, while another curator's answer does."""
        with self._answering(f"remove “{mention.text}”", [mention]) as writers:
            writer = writers[mention.document]
            writer.remove(writer.state(mention), "adjudicated" if adjudicate else "chosen")

    @checked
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
        mention = replace(self.finder.mention_at(document, (start, start + len(text))), origin="added")
        if not self.lacks_vocabulary:
            return mention
        others = (id_ for each in self.lists.ordered(None, 1, term=mention.term) for id_ in each.candidates)
        named = carried_senses(self.project.values("carried"), mention.term)
        return replace(mention, candidates=tuple(dict.fromkeys([*others, *named])))

    def ignore_term(self, term: str) -> None:
        """Stop highlighting a term. Its decided mentions stay."""
        self.require_whole("which terms are marked")
        highlights = self.settings.highlights
        with self.action(f"ignore “{term}”") as writer:
            writer.set(Slot("term", term), None)
            self.configure(highlights=replace(highlights, ignored=highlights.ignored | {term}))

    @checked
    def add_sense(self, term: str, concept: ConceptId) -> None:
        """Offer a concept for every mention of a term, under the next free digit. A hidden one stays hidden."""
        with self.action(f"add a sense to “{term}”") as writer:
            # Senses that only gold gave the term come after the added ones, and must keep their digits.
            for id_ in dict.fromkeys([*self.gold_only_senses(term), concept]):
                writer.set(Slot("sense", f"{term}\t{id_}"), [term, id_])

    def gold_only_senses(self, term: str) -> list[ConceptId]:
        """List the senses that have their digits only for as long as gold gives them to the term."""
        finder = self.finder
        fixed = [*finder.exact_senses(term), *finder.senses.get(term, ())]
        fixed += finder.hidden.stand_ins(term, fixed)
        return [id_ for id_ in self._taught.senses(term) if id_ not in fixed]

    @checked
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

    @checked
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
        wide = len(mentions) > AT_ONCE or any(slot.kind not in (*OF_MENTIONS, *INCIDENTAL) for slot in slots)
        gone = {slot.subject for slot in slots if slot.kind in ("import", "merge")} - self.project.live()
        hidden = sum(removing.count_removed(self.project, batch).decisions for batch in gone)
        return Step(label, mentions, wide, hidden)

    def last_touched(self) -> MentionKey | None:
        """Find where the curator left off: the mention of their last change, if that was a decision."""
        return undo.last_decided(self.project, self.curator)
