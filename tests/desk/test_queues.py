import pytest

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first
from wsd_desk.desk import queues, sampling
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents, import_files
from wsd_desk.desk.ranker import Ranker
from wsd_desk.records import AnnotatedDocument


def places(mentions):
    return [(mention.document.id, mention.start) for mention in mentions]


def work_through(desk, queue, answer=lambda mention: mention.candidates[:1]):
    served = [None]
    while upcoming := queues.upcoming(desk, queue, served[-1]):
        served += upcoming
        desk.decide(Choice(upcoming[0], answer(upcoming[0])), queue=queue)
    return served[1:]


def test_reading_order_skips_what_is_decided_and_wraps_round(desk):
    add(desk, [0, 1])
    decide(desk, CHILL)
    last = desk.mentions(document(1))[1]
    assert places(queues.upcoming(desk, "reading", last, 3)) == [("101", 31), ("100", 21), ("100", 31)]
    assert places(queues.upcoming(desk, "reading", last, 2, backwards=True)) == [("101", 4), ("100", 31)]


def test_the_first_mention_is_served_before_any_refresh(desk):
    import_documents(desk, [AnnotatedDocument(document(n)) for n in range(30)], "texts")
    assert places(queues.upcoming(desk)) == [("100", 4)]


@pytest.mark.parametrize("queue", ["reading", "term", "random", "active"])
def test_a_queue_serves_every_open_mention_once(desk, queue):
    add(desk, range(4))
    served = work_through(desk, queue)
    assert len(served) == len(set(served)) == 12
    if queue == "term":
        assert [mention.term for mention in served] == ["cold"] * 8 + ["culture"] * 4


def test_flagged_mentions_are_served_decided_or_not(desk):
    add(desk, [0, 1])
    decide(desk, CHILL, 1)
    desk.flag(first(desk, 1))
    assert places(queues.upcoming(desk, "flagged", None, 5)) == [("101", 4)]


def test_the_disagreement_queue_serves_only_disagreements(desk, tmp_path):
    import_files(desk, [world.write_msh_wsd(tmp_path / "gold")])
    desk.configure(columns=("mfs", "mrd"))
    desk.refresh()
    desk.decide(Choice(desk.lists.term_mentions("cold")[0], CHILL))
    served = queues.upcoming(desk, "disagreement", None, 5)
    assert [ranking.winner for ranking in Ranker(desk).rank(served, "mrd")] == [*ILLNESS] * 5


def test_a_plan_stops_at_its_quota_with_one_mention_an_abstract_and_repeats_with_its_seed(desk):
    add(desk, range(12))
    draws = []
    for seed in (1, 2, 1):
        sampling.set_plan(desk, sampling.Plan(["Cultures", "cold"], 4, seed=seed))
        draws.append(places(queues.upcoming(desk, "plan", None, 20)))
    assert draws[0] == draws[2] != draws[1]
    served = work_through(desk, "plan")
    assert places(served) == draws[0] and len({(m.term, m.document) for m in served}) == 8


def test_a_quota_per_sense_goes_on_until_the_rare_sense_has_it(desk):
    add(desk, range(30))
    remarks = sampling.set_plan(desk, sampling.Plan(["cold", "MS"], 2, "sense"))
    work_through(desk, "plan", lambda mention: ILLNESS if int(mention.document.id) % 3 else CHILL)
    quota = sampling.quotas(desk)[0]
    assert quota.wanted == 0 and min(quota.senses.values()) == 2 and quota.available > 0
    assert len(remarks) == 1 and "“MS” needs" in remarks[0]
