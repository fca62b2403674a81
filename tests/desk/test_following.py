"""What follows a document's changes says the same as what reads it afresh, however curators get in each other's way."""

import random
from contextlib import suppress

import pytest

from wsd_desk.desk import Choice
from wsd_desk.desk.curating.marks import Marker, Suggestions
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.reviewing.cases import Cases
from wsd_desk.errors import DeskError
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document

CROWDED = Document("The cold raised CA in culture. " * 3, "1")


def changes(desk, draw):
    def decide(mention, how="chosen"):
        concepts = draw.sample(mention.candidates, min(draw.randrange(3), len(mention.candidates), 1))
        desk.decide(Choice(mention, concepts, "any" if concepts else draw.choice(["none", "unsure"])), how)

    def near(mention):
        return max(0, mention.start + draw.choice([-4, 0, 0])), mention.end + draw.choice([0, 3, 11])

    return [
        *[decide] * 4,
        *[lambda mention: desk.resize(mention, near(mention))] * 2,
        lambda mention: decide(mention, "adjudicated"),
        lambda mention: desk.add_mention(CROWDED, near(mention)),
        lambda _: desk.undo_label() and "import" not in desk.undo_label() and desk.undo(),
        lambda _: desk.redo(),
        *(desk.retract, desk.remove_mention, desk.flag),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_states_marks_cases_and_the_index_follow_as_if_read_afresh(desk, seed):
    draw, found = random.Random(seed), desk.finder.find(CROWDED)
    answers = tuple(Answer(each, Decision("any", each.candidates[:1])) for each in found[::2])
    for way in ([{}], [{"as_gold": True}], [{"curator": "b"}], [{"curator": "b"}, {"curator": "c"}])[
        seed % 4
    ]:
        import_documents(desk, [AnnotatedDocument(CROWDED, answers)], "text", **way)
    desk.refresh()
    marker, suggestions, seen = Marker(desk), Suggestions(), desk.document_state(CROWDED)
    cases = Cases(seen, "a").unsettled()
    for _ in range(40):
        desk.curator = draw.choice("aabc")
        with suppress(DeskError):
            draw.choice(changes(desk, draw))(draw.choice(desk.mentions(CROWDED) or found))
        desk.curator = "a"
        earlier, seen = seen, desk.document_state(CROWDED)
        fresh = desk.read(desk.project.log(CROWDED.hash), found)
        assert (list(seen.states.items()), seen.removed) == (list(fresh.states.items()), fresh.removed)
        assert (seen.tally, seen.assignments) == (fresh.tally, fresh.assignments)
        assert marker.marks(seen, suggestions) == Marker(desk).marks(fresh, suggestions)
        cases = Cases(seen, "a").unsettled_since(earlier, cases)
        assert cases == Cases(fresh, "a").unsettled()
        assert [each.decision for each in desk.gold()] == [s.gold for s in fresh.states.values() if s.gold]
