"""A curator's gestures that take more than one call to the desk are made here, each as one step of undo."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from wsd_desk.desk.curating.states import given_types, is_open
from wsd_desk.desk.desk import Choice, Desk, DocumentState, MentionState, Outdated
from wsd_desk.records import Concept, ConceptId, Definition, How, Mention, Span
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.tokens import tokenize

_DRAFT = "new: "


def decide(
    desk: Desk,
    choice: Choice,
    how: How = "chosen",
    queue: str = "",
    *,
    found: Iterable[Concept] = (),
    whole_document: bool = False,
) -> None:
    """Record a decision with all that comes with it.

    The chosen concepts that were `found` by searching become senses of the term, and drafts among them are
    defined. With `whole_document`, the term's other open mentions in the document get the same decision.
    """
    mention = choice.mention
    new = [c for c in found if c.id in choice.concepts and c.id not in desk.lists.senses(mention)]
    with desk.action(f"{'adjudicate' if how == 'adjudicated' else 'decide'} “{mention.text}”"):
        ids = {concept.id: defined_id(desk, concept) for concept in new}
        choice = replace(choice, concepts=tuple(ids.get(id_, id_) for id_ in choice.concepts))
        others = repetitions(desk, desk.document_state(mention.document), choice) if whole_document else []
        desk.decide(choice, how, queue)
        if how == "adjudicated" and not (choice.seen and len(set(given_types(choice.seen).values())) < 2):
            _follow_type(desk, desk.mention_state(mention))
        if others:
            desk.decide(others, "bulk", queue)
        # What one text defines it as is no sense of the term elsewhere, and nor is an answer that others must not see.
        if (
            ids
            and not long_form(mention.document.text, mention.spans[0])
            and not desk.mention_state(mention).awaited
        ):
            for id_ in ids.values():
                desk.add_sense(mention.term, id_)


def _follow_type(desk: Desk, state: MentionState) -> None:
    """Give a settled mention the type of the answers that were upheld, if it has that of one that was not."""
    types, meaning = given_types(state), state.gold and state.gold.meaning
    upheld = {types[each.id] for each in state.answers if each.meaning == meaning and each.id in types}
    if len(upheld) == 1 and state.mention.entity_type in set(types.values()) - upheld:
        desk.set_entity_type(state.mention, upheld.pop())


@dataclass(frozen=True, slots=True)
class Confirmed:
    """Confirming a document accepted so many suggestions, and `left` open the mentions that had none."""

    accepted: int
    left: list[Mention]


def confirm_document(desk: Desk, seen: DocumentState, suggestions: Mapping[Mention, ConceptId]) -> Confirmed:
    """Accept the suggestions that the curator has seen for a document's open mentions, as one step of undo.

    A mention that is served blind is left open. If none is left, the document is finished with the marks seen.
    """
    suggested = {mention.spans: concept for mention, concept in suggestions.items() if concept}
    choices, left = [], []
    for spans, state in seen.states.items():
        if is_open(desk, state):
            if spans in suggested and not desk.is_blind(state.mention):
                choices.append(
                    Choice(state.mention, suggested[spans], suggested=suggested[spans], seen=state)
                )
            else:
                left.append(state.mention)
    with desk.action(f"confirm document {seen.document.id}"):
        if choices:
            desk.decide(choices, "bulk")
        if not left and (log := desk.project.log(seen.document.hash)):
            desk.fix_marks(
                desk.read(log, [s.mention for s in seen.states.values() if s.mention.origin == "found"])
            )
    return Confirmed(len(choices), left)


def draft_concept(name: str, definition: str = "") -> Concept:
    """Describe a local concept that is defined only if `decide` chooses it."""
    return Concept(_DRAFT + name, name, definitions=(Definition(definition, "LOCAL"),) if definition else ())


def defined_id(desk: Desk, concept: Concept) -> ConceptId:
    """Give a concept's id, after defining it if it is a draft."""
    if not concept.id.startswith(_DRAFT):
        return concept.id
    return desk.define_concept(concept.name, "".join(each.text for each in concept.definitions)).id


def repetitions(desk: Desk, seen: DocumentState, choice: Choice) -> list[Choice]:
    """Repeat a choice for the term's other mentions that were seen to be open in its document."""
    return [
        Choice(state.mention, choice.concepts, choice.outcome, seen=state)
        for spans, state in seen.states.items()
        if state.mention.term == choice.mention.term
        and spans != choice.mention.spans
        and is_open(desk, state)
    ]


def change_as_seen(desk: Desk, seen: MentionState, write: Callable[[], object]) -> None:
    """Make a change to a mention, or raise `Outdated` if it has other decisions than when it was seen."""
    with desk.action(""):
        now = desk.mention_state(seen.mention)
        if (now.answers, now.adjudications) != (seen.answers, seen.adjudications):
            raise Outdated.at(seen.mention)
        write()


def moved_span(mention: Mention, left: int, right: int) -> Span | None:
    """Move a mention's ends to the right by so many words. Return None if the text has no such span."""
    tokens = tokenize(mention.document.text)
    words = tokens.covering((mention.start, mention.end))
    first, last = words.start + left, words.stop - 1 + right
    if not 0 <= first <= last < len(tokens.starts):
        return None
    return tokens.starts[first] if left else mention.start, tokens.ends[last] if right else mention.end
