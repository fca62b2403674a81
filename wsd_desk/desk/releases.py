"""A project can move to another vocabulary or a new release, after a preview of what would change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from wsd_desk.desk.core.hidden import EVERY_TERM, Hiding
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.highlights import carried_over
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.scope import TermFinder
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import decision_fields, decision_of, mention_value
from wsd_desk.project.entries import Slot, encode, mention_slot
from wsd_desk.project.state import MentionState
from wsd_desk.project.store import Writer
from wsd_desk.records import ConceptId, Decision, Mention
from wsd_desk.vocabulary.about import STARTER_SOURCE
from wsd_desk.vocabulary.starter import current_id, successors

ChangeKind = Literal["merged", "deleted", "split", "gained"]
TITLES: dict[ChangeKind, str] = {
    "merged": "Merged or succeeded: the decision moves over",
    "deleted": "Deleted or absent: to review",
    "split": "Split or replaced: to review",
    "gained": "Gained a candidate: to review",
}


@dataclass(frozen=True, slots=True)
class MentionChange:
    """This says what becomes of one decided mention."""

    mention: Mention
    kind: ChangeKind
    description: str


@dataclass(frozen=True, slots=True)
class Move:
    """This is a move to a vocabulary, planned or made. A mention may have several changes."""

    vocabulary: str
    decided: int
    changes: tuple[MentionChange, ...]

    def mentions(self, *kinds: ChangeKind) -> list[Mention]:
        return list({c.mention.key: c.mention for c in self.changes if c.kind in kinds}.values())

    @property
    def to_review(self) -> list[Mention]:
        return self.mentions("deleted", "split", "gained")

    def counts(self) -> dict[str, int]:
        """Count the mentions by what becomes of them."""
        changed = len(self.mentions(*TITLES))
        return {"unchanged": self.decided - changed} | {kind: len(self.mentions(kind)) for kind in TITLES}

    def summary(self) -> list[tuple[ChangeKind, str, str, int]]:
        """List each distinct change with its kind, its term, its description and its number of mentions."""
        counted = Counter((c.kind, c.mention.term, c.description) for c in self.changes)
        order = list(TITLES)
        return sorted(
            ((*row, n) for row, n in counted.items()), key=lambda r: (order.index(r[0]), -r[3], r[1])
        )


def preview_move(desk: Desk, vocabulary: str, progress: Progress = silent) -> Move:
    """Say what `move_project` would do, and change nothing."""
    return _Mover(desk, vocabulary, progress).plan(progress)


def move_project(desk: Desk, vocabulary: str, progress: Progress = silent) -> Move:
    """Switch vocabulary, as one step of undo. Refresh the desk afterwards.

    Decisions for merged concepts are superseded by new ones. Mentions to review keep their decisions, and are
    flagged with the reason.
    """
    mover = _Mover(desk, vocabulary, progress)
    move = mover.plan(progress)
    reasons: dict[Mention, list[str]] = {change.mention: [] for change in move.changes}
    for change in move.changes:
        if change.kind != "merged":
            reasons[change.mention].append(change.description)
    with desk.action(f"move to the vocabulary “{vocabulary}”") as writer:
        desk.configure(vocabulary=vocabulary, highlights=mover.highlights)
        for done, state in enumerate(mover.touched):
            progress("Moving decisions", done, len(mover.touched))
            mover.write_decisions(writer, state)
            if found := reasons.get(state.mention):
                reason = "; ".join(filter(None, [state.flag, *(r for r in found if r not in state.flag)]))
                writer.set(mention_slot("flag", state.mention.key), reason)
        mover.write_term_notes(writer)
    return move


class _Mover:
    def __init__(self, desk: Desk, name: str, progress: Progress) -> None:
        self._desk, self._name, self._new = desk, name, open_vocabulary(name)
        self._new.index(progress)
        self._heir, self._label = cache(self._find_heir), cache(self._find_label)
        self._successors = cache(self._find_successors)
        self._is_replaced = desk.settings.vocabulary_fingerprint not in ("", desk.vocabulary.info.fingerprint)
        self.highlights = carried_over(desk.settings.highlights, self._new)
        self._finder = TermFinder(self._new, self.highlights)
        self.touched: list[MentionState] = []

    def plan(self, progress: Progress) -> Move:
        self._desk.refresh(progress)
        tally = self._desk.lists.tally()
        changes: list[MentionChange] = []
        decided = 0
        for decided, state in enumerate(self._desk.lists.answered(), 1):
            progress("Comparing decisions", decided, tally.total() - tally["open"])
            found = [*self._lost(state), *self._gained(state)]
            changes += found
            logged = [entry.value for answer in state.stored for entry in answer.entries]
            named = {c for value in logged for c in (*value["candidates"], *decision_of(value).concepts)}
            if found or any(self._heir(concept) != concept for concept in named):
                self.touched.append(state)
        return Move(self._name, decided, tuple(changes))

    def _find_heir(self, concept: ConceptId) -> ConceptId:
        """Give the new vocabulary's id for a concept, where that is certain, and else the id as it is."""
        if concept in self._new:
            return concept
        concept = current_id(self._desk.vocabulary, concept)
        resolved = self._new.resolve(current_id(self._new, concept))
        heirs = resolved or self._under_other_ids(concept) or self._namesakes(concept)
        return heirs[0] if len(heirs) == 1 else concept

    def _under_other_ids(self, concept: ConceptId) -> tuple[ConceptId, ...]:
        """Find a concept of the starter under its MeSH id, or the local id with which it was once lent."""
        lender = open_vocabulary()
        codes = found.codes if (found := lender.concept(concept)) else ()
        earlier = [old for old, new in successors().items() if new == concept]
        return tuple(
            id_ for id_ in (*codes, *earlier) if id_ in self._new and lender.resolve(id_) == (concept,)
        )

    def _namesakes(self, concept: ConceptId) -> tuple[ConceptId, ...]:
        """List the concepts that the new vocabulary brings under a local sense's full name.

        If there are several, those count that are senses of one of its terms too.
        """
        local = concept.startswith("LOCAL:") and (
            self._desk.concept(concept) or open_vocabulary().concept(concept)
        )
        if not local:
            return ()
        known = () if self._is_replaced else self._desk.vocabulary.senses(local.name)
        named = [
            id_ for id_ in self._new.senses(local.name) if id_ not in known and not id_.startswith("LOCAL:")
        ]
        terms = [name.text for name in local.names if name.source == STARTER_SOURCE]
        rivals = {id_ for term in terms for id_ in self._new.senses(term)}
        return tuple([id_ for id_ in named if id_ in rivals] or named)

    def _find_successors(self, concept: ConceptId) -> tuple[ConceptId, ...]:
        """List the concepts that may stand for a lost one: by MRCUI, by its codes, or by a local sense's name."""
        if retirement := self._new.retirement(concept):
            return retirement.related
        old = self._desk.concept(concept)
        codes = [concept, *(old.codes if old else ())]
        coded = {heir for code in codes for heir in self._new.resolve(code)}
        return tuple(sorted({*coded, *self._under_other_ids(concept), *self._namesakes(concept)}))

    def _find_label(self, concept: ConceptId) -> str:
        known = self._new.concept(concept) or self._desk.concept(concept)
        return f"{known.name} ({concept})" if known else concept

    def _labels(self, concepts: Iterable[ConceptId]) -> str:
        return ", ".join(map(self._label, concepts))

    def _lost(self, state: MentionState) -> Iterator[MentionChange]:
        names = {c: name for d in _decisions(state) for c, name in zip(d.concepts, _names(d), strict=False)}
        for concept, name in names.items():
            is_own = self._desk.project.value(Slot("concept", concept))
            if concept in self._new or (is_own and self._heir(concept) == concept):
                continue
            label, mention = f"{name} ({concept})" if name else self._label(concept), state.mention
            if (heir := self._heir(concept)) != concept:
                yield MentionChange(mention, "merged", f"{label} is now {self._label(heir)}")
            elif heirs := self._successors(concept):
                yield MentionChange(mention, "split", f"{label} gave way to {self._labels(heirs)}")
            elif name or concept in self._desk.vocabulary or self._new.retirement(concept):
                # Otherwise it is an imported id that no vocabulary ever knew, and nothing changes.
                yield MentionChange(mention, "deleted", f"{label} is not in “{self._name}”")

    def _gained(self, state: MentionState) -> Iterator[MentionChange]:
        mention, decisions = state.mention, _decisions(state)
        if mention.origin != "found" or all(decision.outcome == "not-a-term" for decision in decisions):
            return  # added and imported mentions keep their own candidates
        seen = {*self._seen(state), *(concept for d in decisions for concept in d.concepts)}
        offered = self._finder.candidates(mention.term)
        if gained := sorted(set(offered) - set(map(self._heir, seen))):
            yield MentionChange(mention, "gained", f"new candidate: {self._labels(gained)}")

    def _seen(self, state: MentionState) -> Iterable[ConceptId]:
        """Give the candidates before the move. If the vocabulary was replaced in place, only decisions know them."""
        if not self._is_replaced:
            records, term = self._desk.finder.hidden.records, state.mention.term
            return [
                *self._desk.lists.senses(state.mention),
                *(c for t, c in records if t in (term, EVERY_TERM)),
            ]
        return [concept for answer in state.stored for concept in answer.value["candidates"]]

    def _heirs(self, concepts: Iterable[ConceptId]) -> tuple[ConceptId, ...]:
        return tuple(dict.fromkeys(map(self._heir, concepts)))

    def write_decisions(self, writer: Writer, state: MentionState) -> None:
        """Write the answers again under the new ids. They keep their own ids, so what overruled them still does."""
        mention = replace(state.mention, candidates=self._heirs(state.mention.candidates))
        slot = mention_slot("mention", mention.key)
        if "term" in (placed := self._desk.project.value(slot) or {}):
            writer.set(slot, placed | mention_value(mention))
        for entry in (entry for answer in state.stored for entry in answer.entries):
            value = entry.value
            value["decision"] = decision_fields(self._moved(decision_of(value), writer.at))
            value |= {key: self._heirs(value[key]) for key in ("candidates", "offered") if key in value}
            if (json := encode(value)) != entry.json:
                writer.append(mention_slot(entry.kind, mention.key, entry.owner), json, [entry], entry.source)

    def _moved(self, decision: Decision, when: str) -> Decision:
        """Rename a decision's concepts. It is still its curator's, made the way that it was."""
        heirs = {c: self._heir(c) for c in decision.concepts}
        if all(old == new for old, new in heirs.items()):
            return decision
        names = {heirs[c]: name for c, name in zip(decision.concepts, _names(decision), strict=False)}
        names |= {concept.id: concept.name for concept in self._new.concepts(names).values()}
        sources = decision.sources
        for old, new in heirs.items():
            if self._new.retirement(old):  # an export must not bring the retired id back
                sources = tuple(replace(s, identifier=s.identifier.replace(old, new)) for s in sources)
        return replace(
            decision,
            concepts=tuple(names),
            names=tuple(names.values()),
            suggested=decision.suggested and self._heir(decision.suggested),
            when=when,
            release=f"{self._name} {self._new.info.release}".strip(),
            sources=sources,
        )

    def write_term_notes(self, writer: Writer) -> None:
        """Senses that curators added or hid, and guidelines, follow their concept."""
        for term, concept in self._desk.project.values("sense").values():
            if (heir := self._heir(concept)) != concept:
                writer.set(Slot("sense", f"{term}\t{concept}"), None)
                writer.set(Slot("sense", f"{term}\t{heir}"), [term, heir])
        for value in self._desk.project.values("hidden").values():
            old = Hiding(**value)
            new = old._replace(concept=self._heir(old.concept), heir=old.heir and self._heir(old.heir))
            # If the release has merged it with another concept, that one must not be hidden with it.
            is_merged = new.concept != old.concept and self._new.retirement(old.concept)
            if new != old:
                writer.set(old.slot, None)
                if not is_merged and new.concept != new.heir:
                    writer.set(new.slot, new._asdict())
        guidelines = self._desk.lists.guidelines()
        for (term, concept), text in list(guidelines.items()):
            if concept and (heir := self._heir(concept)) != concept:
                guidelines[term, heir] = "\n\n".join(filter(None, [guidelines.get((term, heir)), text]))
                writer.set(Slot("guideline", f"{term}\t{concept}"), None)
                writer.set(Slot("guideline", f"{term}\t{heir}"), guidelines[term, heir])


def _decisions(state: MentionState) -> list[Decision]:
    return [*state.answers, *state.adjudications]


def _names(decision: Decision) -> tuple[str, ...]:
    return decision.names + ("",) * len(decision.concepts)
