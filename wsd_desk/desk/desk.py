"""An open project, and the changes that a curator makes to it. Each is one step of undo."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from wsd_desk.desk.core.lists import Lists
from wsd_desk.desk.core.settings import Settings
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.paths import STARTER
from wsd_desk.phrases import single_spaced
from wsd_desk.project import batches, file, undo
from wsd_desk.project.entries import OF_MENTIONS, Slot, mention_slot, new_id, subject_spans
from wsd_desk.project.state import HIDDEN, MentionState, decision_value, mention_value
from wsd_desk.project.store import Change, Project, Writer
from wsd_desk.records import Concept, ConceptId, Decision, Document, How, Mention, MentionKey, Outcome, Span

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


@dataclass(frozen=True, slots=True)
class Step:
    """What an undo or redo changed. `wide` means that more than mentions did: refresh the lists."""

    label: str
    mentions: tuple[MentionKey, ...]
    wide: bool


class Desk(Lists):
    """An open project. A change is on disk when its method returns; if the method raises, nothing changed."""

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
        _fingerprints(overrides)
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
        settings |= _fingerprints(settings)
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

    @contextmanager
    def action(self, label: str, only_term: str = "") -> Iterator[Writer]:
        """Group writes into one transaction and one step of undo. `label` completes "Undo …"."""
        with self.project.action(self.curator, label) as writer:
            yield writer
        self._changed(writer.change, only_term)

    def _changed(self, change: Change, only_term: str = "") -> None:
        self.follow(only_term)
        documents = {slot.document for slot in change.slots} - {""}
        if 0 < len(documents) <= _AT_ONCE:
            self.index.update([self.project.number(document) or 0 for document in documents], self.read)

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
                suggested=choice.suggested,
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
        with self.action(f"ignore “{term}”", only_term=term) as writer:
            self.write_settings(writer, highlights=replace(highlights, ignored=highlights.ignored | {term}))

    def add_sense(self, term: str, concept: ConceptId) -> None:
        """Offer a concept for every mention of a term, under the next free digit."""
        with self.action(f"add a sense to “{term}”", only_term=term) as writer:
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
        changes |= _fingerprints(changes)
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

    def _step(self, change: Change | None) -> Step | None:
        if change is None:
            return None
        self._changed(change)
        said = [s for s in change.slots if s.kind in OF_MENTIONS]
        keys = tuple(dict.fromkeys((slot.document, subject_spans(slot.subject)) for slot in said))
        return Step(change.label, keys, len(said) < len(change.slots) or len(keys) > _AT_ONCE)

    def last_touched(self) -> MentionKey | None:
        """The mention of the curator's last change, if it was to a mention: where they left off."""
        rows = self.project.file.rows(
            "SELECT hash, subject FROM entries JOIN documents ON number = document WHERE kind = 'decision' "
            "AND seq = (SELECT last_entry FROM actions WHERE who = ? AND undone = 0 ORDER BY seq DESC LIMIT 1)",
            [self.curator],
        )
        return (rows[0][0], subject_spans(rows[0][1])) if rows else None


def _fingerprints(names: dict[str, Any]) -> dict[str, str]:
    """Of the vocabulary and background named, which must exist. The starters have none: each release changes them."""
    found = {}
    if "vocabulary" in names:
        found["vocabulary_fingerprint"] = _fingerprint(names["vocabulary"], open_vocabulary)
    if "background" in names:
        from wsd_desk.desk.backgrounds import open_background

        found["background_fingerprint"] = _fingerprint(names["background"], open_background)
    return found


def _fingerprint(name: str, open_: Callable[[str], Any]) -> str:
    return "" if name == STARTER else open_(name).info.fingerprint
