"""One concept takes another's place in the gold here, by new answers, so that nobody's own answer is rewritten."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from wsd_desk.desk.core.hidden import EVERY_TERM, Hiding
from wsd_desk.desk.curating.editing import defined_id
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.mending.senses import known_term, scope_text, sense_id, write_hiding
from wsd_desk.errors import DeskError
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.deciding import AnswerWriter
from wsd_desk.project.entries import DocumentLog, subject_spans
from wsd_desk.project.gold import counting
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.records import Concept, ConceptId, Decision, How

QUEUE = "replace"
"""The new answers record this as their queue."""


@dataclass(frozen=True, slots=True)
class Replaced:
    """This counts the mentions that a replacement changed. `adjudicated` ones are among them.

    Those that are `left` name the old concept in an answer, but are disputed, waiting or unsure.
    """

    old: str
    new: str
    mentions: int
    adjudicated: int
    left: int
    concept: ConceptId
    """This is the new concept's id."""

    def lines(self) -> list[str]:
        lines = [f"Replaced {self.old} by {self.new} in {counted(self.mentions, 'mention')}."]
        if self.adjudicated:
            lines.append(
                f"Recorded as your adjudication, since the answers were not yours alone: {self.adjudicated:,}."
            )
        if self.left:
            lines.append(f"Left as they are, since they are disputed, waiting or unsure: {self.left:,}.")
        return lines


def replace_concept(
    desk: Desk, old: ConceptId, new: ConceptId | Concept, term: str | None = None, progress: Progress = silent
) -> Replaced:
    """Put `new` wherever gold has `old`, for all terms or for one, as one step of undo. Either may be a code.

    The curator's own answers and imported gold are corrected. Other curators' gold is adjudicated.
    """
    replacer = _Replacer(desk, old, new, term, progress)
    if not replacer.places:
        raise DeskError(f"No gold has {replacer.names[0]}{f' for “{term}”' if term else ''}.")
    with desk.action("replace {} by {}".format(*replacer.names)):
        replacer.prepare(merging=False)
        return replacer.write(merging=False)


def merge_senses(
    desk: Desk, term: str | None, old: ConceptId, into: ConceptId | Concept, progress: Progress = silent
) -> Replaced:
    """Replace a sense by its near-duplicate, and hide it, for a term or, with None, for all. It is one step of undo.

    `into` is then offered wherever `old` would have been. Disputes that were only between the two are settled.
    """
    replacer = _Replacer(desk, old, into, term, progress)
    scope = replacer.term or EVERY_TERM
    if desk.finder.hidden.hides(scope, replacer.new):
        raise DeskError(f"{replacer.names[1]} is hidden {scope_text(replacer.term)}. Restore it first.")
    with desk.action("merge {} into {}".format(*replacer.names)):
        replacer.prepare(merging=True)
        write_hiding(desk, Hiding(scope, replacer.old, replacer.new))
        return replacer.write(merging=True)


def merge_concepts(desk: Desk, heirs: Mapping[ConceptId, ConceptId], progress: Progress) -> list[Replaced]:
    """Merge each concept into its heir for every term, as one step of undo. A dispute may be among several."""
    hidden = desk.finder.hidden
    earlier = {old: hidden.stand_in(EVERY_TERM, old) for term, old in hidden.records if term == EVERY_TERM}
    known = {old: heirs.get(new, new) for old, new in earlier.items() if new} | dict(heirs)
    replacers = [_Replacer(desk, old, new, None, progress, known) for old, new in heirs.items()]
    with desk.action(f"merge {counted(len(heirs), 'concept')}"):
        for each in replacers:
            each.prepare(merging=True)
            write_hiding(desk, Hiding(EVERY_TERM, each.old, each.new))
        return [each.write(merging=True) for each in replacers]


def _renamed(decision: Decision, heirs: Mapping[ConceptId, ConceptId]) -> Decision:
    names = dict.fromkeys(decision.concepts, "") | dict(zip(decision.concepts, decision.names, strict=False))
    names = {heirs.get(id_, id_): name for id_, name in names.items()}
    return Decision("any" if len(names) == 1 else decision.outcome, tuple(names), tuple(names.values()))


def _agreed(state: MentionState, heirs: Mapping[ConceptId, ConceptId]) -> Decision | None:
    """Give one of a disputed mention's answers, if they differ only between concepts and their heirs."""
    sure = [each.decision for each in counting(state.stored) if each.decision.outcome != "unsure"]
    meanings = {_renamed(each, heirs).meaning for each in sure}
    return sure[0] if state.status == "disputed" and not state.rival_spans and len(meanings) == 1 else None


class _Replacer:
    """This replaces one concept. The `others` are being merged in the same step."""

    def __init__(
        self,
        desk: Desk,
        old: str,
        new: str | Concept,
        term: str | None,
        progress: Progress,
        others: Mapping[ConceptId, ConceptId] | None = None,
    ) -> None:
        desk.refresh(progress)
        self._heirs = dict(others or {})
        self._desk, self._progress, self.term = desk, progress, known_term(desk, term)
        self.old = sense_id(desk, self.term, old)
        if isinstance(new, str):
            new = Concept(id_ := sense_id(desk, self.term, new), desk.concept_name(id_))
        self.new, self._chosen = new.id, new
        self.names = desk.concept_name(self.old), new.name
        if self.old == self.new:
            raise DeskError(f"{self.names[0]} cannot take its own place. Choose another concept.")
        if self.names[0] == self.names[1]:
            self.names = f"{self.names[0]} ({self.old})", f"{self.names[1]} ({self.new})"
        self.places = desk.by_concept.places(self.old, self.term)
        self._unsettled = desk.by_concept.unsettled(self.old, self.term, desk.curator)
        self._key = curator_key(desk.curator)

    def prepare(self, merging: bool) -> None:
        """Define the new concept if it is a draft. Fix the digits that only gold gave, which would else move."""
        desk = self._desk
        self.new = defined_id(desk, self._chosen)
        self._heirs[self.old] = self.new
        changing = [*self.places, *(desk.by_concept.places(self.new, self.term) if merging else ())]
        for term in sorted({place.term for place in changing}):
            senses = desk.gold_only_senses(term)
            if senses == [self.old] and not merging:
                continue  # nothing comes after it
            if self.old not in senses and self.new in desk.finder.exact_senses(term):
                continue  # gold gives and takes no digit here
            if senses:
                desk.add_sense(term, senses[-1])
            if self.old in senses and not merging and not desk.finder.hidden.hides(term, self.new):
                write_hiding(desk, Hiding(term, self.old, self.new))

    def write(self, merging: bool) -> Replaced:
        desk, counts = self._desk, Counter[str]()
        places = grouped((each.document, each.spans) for each in sorted([*self.places, *self._unsettled]))
        with desk.action("") as writer:
            for done, log in enumerate(desk.project.logs(places)):
                self._progress("Replacing", done, len(places))
                document = desk.read(log, [])  # a decided mention needs no finding
                answers = AnswerWriter(writer, document, bool(desk.settings.part_for))
                for state in filter(None, (document.at(subject_spans(at)) for at in places[log.number])):
                    before = state.gold or (_agreed(state, self._heirs) if merging else None)
                    if before is None:
                        counts["left"] += 1
                    elif self.old in before.concepts or not state.gold:
                        decision = self._answer(before, self._how(log, document, state))
                        offered = state.as_answer(before).mention.candidates
                        answers.answer(replace(state, rival_spans=()), decision, offered)
                        counts[decision.how] += 1
        left = counts.pop("left", 0)
        return Replaced(*self.names, counts.total(), counts["adjudicated"], left, self.new)

    def _answer(self, before: Decision, how: How) -> Decision:
        if not self._key:
            raise DeskError("Changing gold needs a curator's name.")
        decision, heirs = _renamed(before, self._heirs), self._heirs.values()
        names = tuple(
            (known.name if (known := self._desk.concept(id_)) else "") if id_ in heirs else name
            for id_, name in zip(decision.concepts, decision.names, strict=True)
        )
        decision = replace(decision, names=names, how=how, queue=QUEUE, release=self._desk.release)
        if how == "bulk" and before.how == "blind":  # no suggestion has been shown since
            return replace(decision, how="blind", suggested=before.suggested)
        return decision if before.curator else replace(decision, note=before.note)

    def _how(self, log: DocumentLog, document: DocumentState, state: MentionState) -> How:
        """Correct where that alone leaves the mention gold, and else adjudicate."""
        answers = counting(state.stored)
        if not state.gold or any(each.curator not in (self._key, None, "") for each in answers):
            return "adjudicated"
        is_imported = any(each.imported and each.adjudicated for each in answers)
        return "adjudicated" if is_imported and _is_shared(log, document.states.values()) else "bulk"


def _is_shared(log: DocumentLog, states: Iterable[MentionState]) -> bool:
    """Tell whether a document was given to curators, or annotated by several, for whom a correction would wait."""
    annotators = {each.curator for state in states for each in state.stored if each.imported}
    return len(annotators - {None}) > 1 or any(entry.kind in ("assignment", "round") for entry in log.entries)
