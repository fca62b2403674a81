"""Agreement and settling, on parts that went out to curators and came back."""

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled
from wsd_desk.desk import Desk, reviewing
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split


def as_a_team(desk, **work):
    """Give one document to all the named curators, let each work on their part, and merge the parts."""
    add(desk, [0])
    parts = split(desk, list(work), desk.path.with_name("parts"), overlap=1)
    for part, (curator, act) in zip(parts, work.items(), strict=True):
        with Desk.open(part.path, curator) as own:
            act(own)
    merge(desk, [part.path for part in parts])
    desk.refresh()


def agree(part):
    decide(part, ILLNESS)


def remove(part):
    part.remove_mention(first(part))


def widen(part):
    part.decide(Choice(part.resize(first(part), (4, 15)), CHILL))


def widen_only(part):
    part.resize(first(part), (4, 15))


@pytest.mark.parametrize(
    ("b", "c", "observed"), [(agree, remove, 0), (remove, remove, 1), (agree, widen, 0), (widen, widen, 1)]
)
def test_a_removed_or_resized_mention_counts_once_in_agreement(desk, b, c, observed):
    as_a_team(desk, b=b, c=c)
    overall = reviewing.agreement(desk).overall
    assert (overall.mentions, overall.observed) == (1, observed)


@pytest.mark.parametrize("other", [remove, widen, widen_only])
def test_every_option_settles_the_whole_case_and_leaves_agreement_as_it_was(desk, other):
    as_a_team(desk, b=agree, c=other)
    before, case = reviewing.agreement(desk), reviewing.next_case(desk, "disputed")
    assert len(case.options) > 2
    for option in case.options:
        reviewing.settle(desk, case, option)
        expected = [(option.mention.spans, option.decision.concepts)] * bool(option.decision.concepts)
        assert [(answer.mention.spans, answer.decision.concepts) for answer in desk.gold()] == expected
        assert not +reviewing.backlog(desk).cases and reviewing.agreement(desk) == before
        desk.undo()


def test_spans_that_overlap_in_a_chain_are_one_case(desk):
    def adding(span):
        return lambda part: part.decide(Choice(part.add_mention(document(0), span), outcome="none"))

    as_a_team(desk, b=adding((39, 43)), c=adding((39, 46)), d=adding((44, 52)))
    case = reviewing.next_case(desk, "disputed")
    assert [state.mention.text for state in case.states] == ["grew", "grew in", "in trial"]
    assert (desk.lists.tally()["disputed"], reviewing.backlog(desk).cases["disputed"]) == (3, 1)


def test_imported_gold_in_a_dispute_can_be_upheld(desk):
    for name, concepts in ("one", ILLNESS), ("two", CHILL):
        import_documents(desk, [labelled(0, concepts)], name, as_gold=True)
    desk.refresh()
    case = reviewing.next_case(desk, "disputed")
    assert [option.backers() for option in case.options[:2]] == ["imported gold"] * 2
    reviewing.settle(desk, case, case.options[0])
    assert gold(desk) == {("100", 4): case.options[0].decision.concepts}
