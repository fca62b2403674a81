"""What holds of every registered method. None is exempt: a law may only look at what a method declares."""

import math
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from tests import world
from tests.methods.llm.model import answering_in_process
from tests.methods.made import labels_of, mention, taught
from wsd_desk import formats
from wsd_desk.desk.vocabularies import import_vocabulary, open_vocabulary
from wsd_desk.evaluation.evaluator import evaluate
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.settings import described
from wsd_desk.records import Caveat, Document, Label, Mention, Prediction

VARIANTS = [
    "mrd:term=no",
    "ppr:solver=push",
    "embedding:weighting=fractional:threshold=0.3",
    "svm:features=unigrams+bigrams",
    "logistic:features=unigrams+embeddings",
    "tree:features=embeddings",
    "knn:features=embeddings:refit=no",
    "mlp:features=unigrams+embeddings",
]
TWINS = "C9900101", "C9900102"


@pytest.fixture(autouse=True)
def _model(monkeypatch):
    answering_in_process(monkeypatch)


@pytest.fixture(params=[*registry.names(), *VARIANTS])
def spec(request):
    return request.param


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    """The world's, with two concepts that differ in their ids alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSD_DESK_HOME", str(tmp_path_factory.mktemp("twins")))
        for twin in TWINS:
            thing = world.Thing(
                ("Chill",), "T070", "Winter weather, or a fever.", (world.COUGH, world.SHIVERING)
            )
            patch.setitem(world.CONCEPTS, twin, thing)
        import_vocabulary(world.write_rrf(tmp_path_factory.mktemp("rrf")), "twins")
        return open_vocabulary("twins")


@pytest.fixture
def make(spec, vocabulary, world_parts, answers):
    """Makes the method anew, with no work shared."""
    said = {
        a.mention.document.hash: [
            Prediction(a.mention.document.hash, a.mention.spans, *a.decision.concepts, 0.9)
        ]
        for a in answers
    }
    return lambda: registry.create(
        spec, Knowledge(vocabulary, world_parts[1], predictions=lambda _, document: said.get(document, ()))
    )


@pytest.fixture
def labels(answers):
    return labels_of([a for n, a in enumerate(answers) if n % 5])


@pytest.fixture
def unseen(answers):
    return [answer.mention for answer in answers[::5]]


def same(rankings, others):
    assert [r.scores for r in rankings] == [pytest.approx(r.scores, rel=1e-5, abs=1e-7) for r in others]
    assert [r.winners for r in rankings] == [r.winners for r in others]


def test_it_declares_itself(spec):
    kind = registry.method_class(spec)
    assert (kind.name, bool(kind.title)) == (registry.name_of(spec), True)
    assert kind.name not in (registry.LABEL_FREE if kind.learns else registry.LEARNING)
    assert all(setting.help for setting in described(kind.Settings).values())
    assert registry.settings_of(registry.canonical(spec)) == registry.settings_of(spec)


def test_it_scores_every_candidate_or_says_why_not(make, labels, unseen):
    method = taught(make(), labels)
    rankings = method.score(unseen)
    assert method.score([]) == []
    assert sum(bool(ranking.scores) for ranking in rankings) > len(unseen) / 2
    for asked, ranking in zip(unseen, rankings, strict=True):
        assert Caveat.FAILED not in ranking.caveats
        own = tuple(ranking.scores)[: len(asked.candidates) if method.proposes else None]
        assert own == asked.candidates or (not ranking.scores and ranking.reason)
        if ranking.scores and method.probabilities:
            assert min(ranking.scores.values()) >= 0
            assert sum(ranking.scores.values()) == pytest.approx(1)


def test_a_batch_scores_as_its_mentions_do_singly(make, labels, unseen):
    singly = taught(make(), labels)
    same(taught(make(), labels).score(unseen), [singly.score([m])[0] for m in reversed(unseen)][::-1])


def test_mentions_of_one_document_score_as_they_do_singly(make, labels, unseen, vocabulary):
    found = TermFinder(vocabulary).mentions(Document(" ".join(m.document.text for m in unseen[::4])))
    assert len({m.term for m in found}) > 2
    singly = taught(make(), labels)
    same(taught(make(), labels).score(found), [singly.score([m])[0] for m in found])


def test_teaching_again_replaces_what_it_knew(make, labels, unseen):
    wrong = [Label(label.mention, label.mention.candidates[:1]) for label in labels[::2]]
    same(taught(taught(make(), wrong), labels).score(unseen), taught(make(), labels).score(unseen))


def test_one_term_does_not_touch_another(make, labels, unseen):
    if make().trains:
        pytest.skip("it says that it learns across terms")
    cold = [m for m in unseen if m.term == "cold"]
    alone = taught(make(), [label for label in labels if label.mention.term == "cold"])
    same(alone.score(cold), taught(make(), labels).score(cold))


def test_the_order_of_the_candidates_changes_nothing(make, labels, unseen):
    def turned(m):
        return replace(m, candidates=m.candidates[::-1])

    other = taught(make(), [Label(turned(label.mention), label.concepts) for label in labels])
    same(other.score(list(map(turned, unseen))), taught(make(), labels).score(unseen))


def test_ties_show_as_ties(make, labels, unseen):
    method = taught(make(), labels)
    for asked in (m for m in unseen if m.term == "cold"):
        alone, with_others = method.score(
            [replace(asked, candidates=c) for c in (TWINS, TWINS + asked.candidates)]
        )
        assert alone.winner is None or (method.proposes and alone.winner not in TWINS)
        assert with_others.winner not in TWINS
        assert with_others.scores.get(TWINS[0]) == pytest.approx(with_others.scores.get(TWINS[1]))


def test_labels_reach_only_those_that_learn(make, labels, unseen):
    method = make()
    lopsided = [Label(label.mention, label.mention.candidates[-1:]) for label in labels]
    after = [r.scores for r in taught(method, lopsided).score(unseen)]
    assert (after != [r.scores for r in taught(make(), labels).score(unseen)]) == method.learns


def test_no_labels_or_one_labelled_sense_is_no_failure(make, labels, unseen):
    method = taught(make(), [label for label in labels if label.concepts == (world.COMMON_COLD,)])
    for asked, ranking in zip(unseen, method.score(unseen), strict=True):
        assert Caveat.FAILED not in ranking.caveats
        assert "failed:" not in method.explain(asked, asked.candidates[0]).summary
        if method.learns and not method.trains and asked.term == "cold":
            assert ranking.scores and {Caveat.ONE_SENSE, Caveat.ONE_SENSE_SO_FAR} & set(ranking.caveats)


def test_odd_mentions_are_no_failure(make, labels):
    senses = world.TERMS["cold"]
    odd = [
        mention("cold", senses),
        mention("𝛽 cold é 😀 İ", senses),
        mention("A cold with a cough.", senses[:1]),
        mention("A cold with a cough.", ("LOCAL:absent", senses[0])),
        mention("A cold with a cough.", ("LOCAL:absent", "LOCAL:too")),
        mention("The + of it.", senses, "+"),
        Mention(Document("A cold and dry wind."), ((2, 6), (15, 19)), "cold wind", senses),
    ]
    for method in (make(), taught(make(), labels), taught(make(), [Label(odd[0], (c,)) for c in senses])):
        for asked, ranking in zip(odd, method.score(odd), strict=True):
            assert Caveat.FAILED not in ranking.caveats
            assert all("failed:" not in method.explain(asked, c).summary for c in asked.candidates)


def test_the_parts_of_evidence_add_up(make, labels, unseen):
    method = taught(make(), labels)
    for asked, ranking in zip(unseen[::2], method.score(unseen[::2]), strict=True):
        for concept in asked.candidates:
            evidence = method.explain(asked, concept)
            assert evidence.summary and "failed:" not in evidence.summary
            for section in evidence.sections:
                if section.total is not None:
                    parts = math.fsum(clue.value or 0 for clue in section.clues)
                    assert parts == pytest.approx(section.total, rel=1e-4, abs=1e-6)
                spans = [span for clue in section.clues for span in clue.spans]
                assert all(0 <= start < end <= len(asked.document.text) for start, end in spans)
        same(method.score([asked]), [ranking])


@pytest.mark.parametrize("name", ["mrd", "ppr", "jdi", "embedding", "vote", "linear", "knn", "tree"])
def test_where_a_score_is_a_sum_the_evidence_is_that_sum(name, knowledge, labels, unseen):
    method = taught(registry.create(name, knowledge), labels)
    totals = [
        (method.explain(asked, concept).sections, score)
        for asked, ranking in zip(unseen, method.score(unseen), strict=True)
        for concept, score in ranking.scores.items()
        if score
    ]
    assert totals
    assert all(pytest.approx(score, rel=1e-4) in [s.total for s in sections] for sections, score in totals)


def test_with_shuffled_labels_none_beats_the_commonest_sense(world_parts, tmp_path):
    read = formats.read(world.write_msh_wsd(tmp_path, per_sense=25), formats.Report())
    rng, answers, commonest = random.Random(0), [a for each in read for a in each.answers], 0
    shuffled = []
    for term in world.TERMS:
        own = [answer for answer in answers if answer.mention.term == term]
        decisions = rng.sample([answer.decision for answer in own], len(own))
        shuffled += [replace(answer, decision=d) for answer, d in zip(own, decisions, strict=True)]
        commonest += max(Counter(d.concepts for d in decisions).values())
    share = commonest / len(shuffled)
    limit = share + 3 * math.sqrt(share * (1 - share) / len(shuffled))
    specs = [*registry.names(), *VARIANTS]
    results = evaluate(shuffled, specs, *world_parts)
    assert {spec: results.accuracy(spec) for spec in specs if results.accuracy(spec) > limit} == {}
    assert evaluate(answers, ["svm"], *world_parts).accuracy("svm") > 0.9  # the same test sees real labels


def test_results_repeat_in_another_process(gold_desk, monkeypatch):
    script = (
        "import sys; from wsd_desk.desk import Desk, ranker; from wsd_desk.methods import registry\n"
        "with Desk.open(sys.argv[1]) as desk:\n"
        "    ranks, mentions = ranker.Ranker(desk).rank, desk.lists.term_mentions('CA')\n"
        "    for name in filter(registry.unasked, registry.names()):\n"
        "        print(name, [(r.winners, [round(s, 5) for s in r.scores.values()]) for r in ranks(mentions, name)])"
    )
    printed = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        printed.append(subprocess.check_output([sys.executable, "-c", script, gold_desk.path], text=True))
    assert printed[0] == printed[1]
    assert printed[0].count(world.CALCIUM) > 100
