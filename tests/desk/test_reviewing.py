"""Agreement and settling, on parts that went out to curators and came back."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled
from wsd_desk.cli.app import run
from wsd_desk.desk import Desk, curating, reviewing, teams
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents, import_text
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Mention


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


def spans_and_concepts(answers):
    return [(answer.mention.spans, answer.decision.concepts) for answer in answers]


@pytest.mark.parametrize("other", [remove, widen])
def test_every_answer_settles_the_whole_case_and_leaves_agreement_as_it_was(desk, other):
    as_a_team(desk, b=agree, c=other)
    before, (case,) = reviewing.agreement(desk), reviewing.disputes(desk)
    assert (len(case.options), case.kind()) == (2, "span")
    for option in case.options:
        reviewing.settle(desk, case, option)
        assert spans_and_concepts(desk.gold()) == spans_and_concepts(option.answers)
        assert not reviewing.disputes(desk) and reviewing.agreement(desk) == before
        desk.undo()


def test_a_settled_span_still_shows_every_answer_and_can_be_settled_otherwise(desk):
    as_a_team(desk, b=agree, c=widen)
    (case,) = reviewing.disputes(desk)
    reviewing.settle(desk, case, case.option_of("c"))
    settled = reviewing.case_of(desk, first(desk))
    assert settled.queue is None and "b: “cold”: Common Cold" in settled.lines()
    reviewing.settle(desk, settled, settled.option_of("B"))
    assert spans_and_concepts(desk.gold()) == [(((4, 8),), ILLNESS)] and not reviewing.disputes(desk)


def test_spans_that_overlap_in_a_chain_are_one_case(desk):
    def adding(span):
        return lambda part: part.decide(Choice(part.add_mention(document(0), span), outcome="none"))

    as_a_team(desk, b=adding((39, 43)), c=adding((39, 46)), d=adding((44, 52)))
    (case,) = reviewing.disputes(desk)
    assert [state.mention.text for state in case.states] == ["grew", "grew in", "in trial"]
    reviewing.settle(desk, case, case.option_of("b"))
    assert gold(desk) == {("100", 39): "none"} and not reviewing.disputes(desk, "waiting")


def test_imported_gold_in_a_dispute_can_be_upheld(desk):
    for name, concepts in ("one", ILLNESS), ("two", CHILL):
        import_documents(desk, [labelled(0, concepts)], name, as_gold=True)
    (case,) = reviewing.disputes(desk)
    assert sorted(case.lines()) == ["imported gold: Cold Temperature", "imported gold: Common Cold"]
    reviewing.settle(desk, case, case.options[0])
    assert gold(desk) == {("100", 4): case.options[0].answers[0].decision.concepts}


COLD, WIDE, SPREAD, ROOM = (4, 8), (4, 15), (9, 15), (21, 25)


def imported(desk, number=0, **marks):
    """Import each curator's marks in one document, as `(span, concepts or outcome)` with perhaps a type."""
    for curator, own in marks.items():
        answers = [
            Answer(
                Mention(document(number), (span,), "", (), "imported", *typed),
                Decision(said) if isinstance(said, str) else Decision("any", said),
            )
            for span, said, *typed in own
        ]
        annotated = AnnotatedDocument(document(number), tuple(answers))
        import_documents(desk, [annotated], f"{curator}{number}", curator=curator)


@pytest.mark.parametrize(
    ("answers", "settled"),
    [
        ([ILLNESS, ILLNESS, CHILL], ILLNESS),
        (["none", CHILL, "none"], "none"),
        ([ILLNESS, ILLNESS, None], ILLNESS),
        ([ILLNESS, CHILL], None),
        ([ILLNESS, "unsure", None], None),
        (["unsure", "unsure", ILLNESS], None),
        ([ILLNESS, ILLNESS, CHILL, "none"], None),
        ([ILLNESS, ILLNESS, CHILL, "unsure"], None),
        ([ILLNESS, ILLNESS, None, None], None),
    ],
)
def test_a_majority_is_more_than_half_of_all_who_were_asked(desk, answers, settled):
    imported(
        desk, **{f"c{n}": [(ROOM, CHILL)] + [(COLD, said)] * bool(said) for n, said in enumerate(answers)}
    )
    (case,) = (case for queue in reviewing.QUEUES for case in reviewing.disputes(desk, queue))
    result = reviewing.accept_majority(desk, [case])
    assert gold(desk).get(("100", 4)) == settled and len(result.left) == (settled is None)


def test_those_who_have_not_answered_count_against_a_majority_on_a_span(desk):
    marks = [(COLD, ILLNESS)], [(COLD, ILLNESS)], [(WIDE, ILLNESS)], [(ROOM, CHILL)]
    imported(desk, **dict(zip("abcd", marks, strict=True)))
    assert [(case.asked, case.majority) for case in reviewing.disputes(desk)] == [(4, None)]


def test_a_majority_can_be_for_two_mentions_in_place_of_one_or_for_none(desk):
    two = [(COLD, ILLNESS), (SPREAD, "none")]
    as_a_team(desk, b=remove, c=remove, d=agree)
    imported(desk, 1, b=two, c=two, d=[(WIDE, CHILL)])
    assert len(reviewing.accept_majority(desk, reviewing.disputes(desk)).settled) == 2
    assert gold(desk) == {("101", 4): ILLNESS, ("101", 9): "none"} and not reviewing.disputes(desk)
    assert desk.undo().label == "accept the majority" and len(reviewing.disputes(desk)) == 2


def test_a_majority_overrules_neither_gold_nor_an_answer_that_came_since(desk):
    for number in range(2):
        imported(desk, number, a=[(COLD, ILLNESS)], b=[(COLD, ILLNESS)], c=[(COLD, CHILL)])
    import_documents(desk, [labelled(1, CHILL)], "corpus", as_gold=True)
    cases = reviewing.disputes(desk)
    decide(desk, "none", 0, "d")
    result = reviewing.accept_majority(desk, cases)
    left = "1 changed in the meantime, 1 with an adjudication or imported gold"
    assert str(result) == f"Nothing was settled. Left: {left}." and gold(desk) == {}


def test_disputes_are_filtered_by_term_curators_and_kind(desk):
    imported(desk, 0, a=[(COLD, ILLNESS)], b=[(COLD, CHILL)], c=[(WIDE, CHILL)])
    imported(desk, 1, a=[((31, 38), "none")], b=[((31, 38), "none")], c=[((31, 38), CHILL)])

    def found(**wanted):
        return [case.mention.document.id for case in reviewing.disputes(desk, **wanted)]

    assert (found(), found(limit=1), found(term="Cultures")) == (["100", "101"], ["100"], ["101"])
    assert (found(kind="span"), found(kind="concept")) == (["100"], ["101"])
    assert (found(curators=["A", "b"]), found(curators="c")) == (["100"], ["100", "101"])
    assert (found(curators=["a", "b"], kind="concept"), found(curators=["a", "b"], kind="span")) == (
        ["100"],
        [],
    )
    for wrong in ({"curators": ["nobody"]}, {"kind": "spam"}, {"queue": "open"}, {"curators": list("abc")}):
        with pytest.raises(DeskError):
            found(**wrong)


@pytest.mark.parametrize(("curator", "entity_type"), [("a", "Disease"), ("b", "Chemical")])
@pytest.mark.parametrize(("other", "kind"), [(ILLNESS, "type"), (CHILL, "concept")])
def test_a_difference_of_type_is_listed_and_the_upheld_type_stands(desk, curator, entity_type, other, kind):
    imported(desk, a=[(COLD, ILLNESS, "Disease")], b=[(COLD, other, "Chemical")])
    (case,) = reviewing.disputes(desk)
    assert case.kind() == kind and bool(gold(desk)) == (kind == "type")
    if kind == "type":
        reviewing.settle(desk, case, case.option_of(curator))
    else:  # as `mention decide --adjudicate` does
        curating.decide(desk, Choice(case.mention, {"a": ILLNESS, "b": other}[curator]), "adjudicated")
    assert first(desk).entity_type == entity_type and not reviewing.disputes(desk)
    assert (reviewing.agreement(desk).spans.span_f1, reviewing.agreement(desk).spans.type_f1) == (1, 0)


def test_a_type_that_is_set_after_answering_in_a_part_is_that_curators(desk):
    def typing(entity_type):
        return lambda part: (agree(part), part.set_entity_type(first(part), entity_type))

    as_a_team(desk, b=typing("Disease"), c=typing("Chemical"))
    assert reviewing.disputes(desk)[0].lines() == ["c: Common Cold (Chemical)", "b: Common Cold (Disease)"]


def test_f1_counts_missed_and_rival_spans_of_imported_curators(desk):
    culture = (31, 38)
    imported(
        desk, a=[(COLD, ILLNESS), (ROOM, CHILL), (culture, "none")], b=[(WIDE, ILLNESS), (ROOM, ILLNESS)]
    )
    imported(desk, 1, a=[(COLD, ILLNESS), (ROOM, "unsure")], b=[(COLD, ILLNESS), (ROOM, CHILL)])
    imported(desk, 2, a=[(COLD, ILLNESS)])
    team = reviewing.agreement(desk)
    assert (team.spans.documents, team.spans.span_f1, team.spans.concept_f1) == (2, 6 / 9, 2 / 7)
    assert team.span_pairs == {("a", "b"): team.spans} and team.spans.type_f1 is None


def test_f1_is_only_for_the_curators_who_finished_a_document(desk):
    def finishing(act):
        def work(part):
            part.decide(Choice(mention, outcome="none") for mention in part.mentions(document(0))[1:])
            act(part)

        return work

    as_a_team(desk, b=finishing(agree), c=finishing(widen_only), d=agree, e=finishing(remove))
    pairs = {pair: each.span_f1 for pair, each in reviewing.agreement(desk).span_pairs.items()}
    assert pairs == {("b", "c"): 4 / 6, ("b", "e"): 4 / 5, ("c", "e"): 4 / 5}


def test_the_commands_list_a_page_and_settle_the_same_page(desk, capsys):
    for number, third in enumerate([ILLNESS, "none", ILLNESS, CHILL]):
        imported(desk, number, a=[(COLD, ILLNESS)], b=[(COLD, CHILL)], c=[(COLD, third)])

    def lines(*arguments):
        assert run([*arguments[:-1], str(desk.path), *arguments[-1].split()]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    listed = lines("dispute", "list", "--limit 3 --json")
    assert [row["majority"] for row in listed] == ["Common Cold", None, "Common Cold"]
    assert listed[0]["answers"] == ["a, c: Common Cold", "b: Cold Temperature"]
    done = lines("dispute", "accept-majority", "--limit 3 --curator lead --json")
    assert [row["left"] for row in done] == [None, None, "with no majority"]
    lines("dispute", "uphold", "101:4-8 c --curator lead")
    assert gold(desk) == {("100", 4): ILLNESS, ("101", 4): "none", ("102", 4): ILLNESS}
    (figures,) = lines("agreement", "--json")
    low, high = figures["intervals"]["observed"]
    assert low < figures["observed"] == 0.25 < high and figures["spans"]["pairs"][0]["concept_f1"] == 0


def test_a_second_opinion_makes_a_majority_and_is_no_finished_document(desk):
    imported(desk, a=[(COLD, ILLNESS), (ROOM, CHILL)], b=[(COLD, CHILL), (ROOM, CHILL)])
    (part,) = teams.second_opinion(desk, ["c"], desk.path.with_name("opinions")).parts
    assert not any(case.majority for queue in reviewing.QUEUES for case in reviewing.disputes(desk, queue))
    with Desk.open(part.path) as own:
        decide(own, CHILL)
    merge(desk, [part.path])
    reviewing.accept_majority(desk, reviewing.disputes(desk))
    assert gold(desk)["100", 4] == CHILL and list(reviewing.agreement(desk).span_pairs) == [("a", "b")]


def test_a_mention_that_a_finished_original_lacks_is_a_dispute_with_it(desk):
    import_documents(desk, [replace(labelled(0, ILLNESS), finished=True)], "corpus", as_gold=True)
    (part,) = teams.reannotate(desk, ["b"], desk.path.with_name("again")).parts
    with Desk.open(part.path) as own:
        own.decide(Choice(own.add_mention(document(0), SPREAD), outcome="none"))
    merge(desk, [part.path])
    (case,) = reviewing.disputes(desk, kind="span")
    assert case.lines() == ["imported gold: No mention", "b: None of these"]
    reviewing.settle(desk, case, case.options[0])
    assert gold(desk) == {("100", 4): ILLNESS} and not reviewing.disputes(desk)


@pytest.mark.parametrize("seed", [1, 20, 50, 58])
def test_whatever_a_team_does_upholding_an_answer_makes_exactly_that_the_gold(desk, seed):
    chance, spans = random.Random(seed), [COLD, WIDE, SPREAD, (0, 8), (9, 20), ROOM, (21, 30), (26, 38)]

    def work(part):
        for _ in range(chance.randrange(1, 7)):
            mention, gesture = chance.choice(part.mentions(document(0)) or [None]), chance.random()
            with suppress(DeskError):  # a span may be taken
                if mention is None or gesture < 0.2:
                    mention = part.add_mention(document(0), chance.choice(spans))
                elif gesture < 0.5:
                    mention = part.resize(mention, chance.choice(spans))
                elif gesture < 0.65:
                    part.remove_mention(mention)
                    continue
                part.decide(Choice(mention, chance.choice([ILLNESS, ILLNESS, CHILL])))

    as_a_team(desk, b=work, c=work, d=work)
    before = reviewing.agreement(desk)
    for case in reviewing.disputes(desk) + reviewing.disputes(desk, "waiting"):
        for option in filter(lambda each: each.is_sure, case.options):
            if option is case.majority:
                reviewing.accept_majority(desk, [case])
            else:
                reviewing.settle(desk, case, option)
            states = desk.document_state(document(0)).states
            places = {state.mention.spans for state in case.states} | option.spans
            left = {at: s.gold and s.gold.concepts for at, s in states.items() if at in places}
            assert left == dict(spans_and_concepts(option.answers))
            assert reviewing.agreement(desk).spans == before.spans
            desk.undo()


def test_an_export_says_so_while_a_type_is_in_dispute(desk, capsys):
    imported(desk, a=[(COLD, ILLNESS, "Disease")], b=[(COLD, ILLNESS, "Chemical")])
    for name, warned in ("before.jsonl", True), ("after.jsonl", False):
        assert run(["export", str(desk.path), str(desk.path.with_name(name))]) == 0
        assert ("different entity types: 1" in "".join(capsys.readouterr())) == warned
        decide(desk, ILLNESS, how="adjudicated")


def test_a_gap_in_a_file_that_marks_the_whole_text_is_that_curators_answer(desk):
    marks = {"cold": f"1\t2\t6\tcold\tX\t{CHILL[0]}\n", "cough": f"1\t7\t12\tcough\tX\t{ILLNESS[0]}\n"}
    for curator, marked in (("b", marks), ("c", ["cold"]), ("d", ["cold"])):
        import_text(desk, "1|t|A cold cough.\n" + "".join(map(marks.get, marked)), curator=curator)
    (case,) = reviewing.disputes(desk, "waiting")
    assert case.lines()[0] == "c, d: No mention" and case.majority is case.option_of("c")
    reviewing.accept_majority(desk, [case])
    assert gold(desk) == {("1", 2): CHILL} and not reviewing.disputes(desk, "waiting")
    assert {row.waiting for row in teams.team_status(desk).curators} == {0}


def test_a_gap_in_a_file_that_marks_only_some_words_is_no_answer(desk):
    imported(desk, b=[(COLD, ILLNESS), (ROOM, CHILL)], c=[(COLD, ILLNESS)], d=[(COLD, ILLNESS)])
    (case,) = reviewing.disputes(desk, "waiting")
    assert (len(case.options), case.majority) == (1, None)
