"""The methods that rest on a background: aec, jdi and embedding."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tests import eutils, world
from tests.background.made import article, built, write
from wsd_desk.background import Background
from wsd_desk.background.summary import summarise
from wsd_desk.desk import aec
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.methods import registry
from wsd_desk.methods.context_words import ContextWords
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.examples import from_index, kind_for
from wsd_desk.methods.knowledge_based.aec.query import query_for
from wsd_desk.records import Document, Mention

ILL = "A cold with sneezing, fever and a sore throat from a viral infection of the nose."
ICY = "Exposure to cold in winter weather, with ice and freezing water."


@pytest.fixture
def knowledge(world_home):
    return Knowledge(open_vocabulary("world"), open_background("world"))


def mention(text, term="cold"):
    start = text.index(term)
    return Mention(Document(text), ((start, start + len(term)),), term, world.TERMS[term])


def rank(spec, knowledge, one):
    return registry.create(spec, knowledge).score([one])[0]


@pytest.mark.parametrize("spec", ["aec", "jdi", "embedding", "embedding:threshold=0.3:weighting=fractional"])
def test_clear_contexts_are_told_apart_and_the_evidence_adds_up(knowledge, spec):
    method = registry.create(spec, knowledge)
    for text, right in (ILL, world.COMMON_COLD), (ICY, world.COLD_TEMPERATURE):
        scores = method.score([mention(text)])[0].scores
        assert max(scores, key=scores.get) == right
        total = math.log(scores[right] / min(scores.values())) if spec == "aec" else scores[right]
        sums = [
            section for section in method.explain(mention(text), right).sections if section.total is not None
        ]
        assert sums
        for section in sums:
            assert sum(clue.value for clue in section.clues) == pytest.approx(total, rel=1e-4)


@pytest.mark.parametrize(
    ("weighting", "fever", "nose"),
    [
        ("tf", 2, 1),
        ("none", 1, 1),
        ("fractional", 1, 1 / 2),
        ("exponential", math.exp(-1), math.exp(-2)),
        ("logarithmic", 1 / math.log(2), 1 / math.log(3)),
    ],
)
def test_weights_fall_with_the_distance_to_the_nearest_occurrence_of_the_term(
    knowledge, weighting, fever, nose
):
    background = knowledge.background
    ids, weights = ContextWords(knowledge).weighted(
        mention("cold and the fever of nose and Cold fever"), weighting
    )
    factors = dict(zip(map(background.word, ids), weights / background.idf[ids], strict=True))
    assert factors == pytest.approx({"fever": fever, "nose": nose})


def test_embedding_is_the_mean_of_npmi_times_cosine(knowledge):
    code = f"MESH:{world.mesh_id(world.COMMON_COLD)}"
    npmi = {knowledge.vocabulary.resolve(h)[0]: v for h, v in knowledge.background.related(code, 0.3).items()}
    assert npmi.keys() == {world.RHINOVIRUS, world.COUGH}
    npmi[world.COMMON_COLD] = 1
    cosines = rank("embedding:threshold=1", knowledge, replace(mention(ILL), candidates=tuple(npmi))).scores
    score = rank("embedding:threshold=0.3", knowledge, mention(ILL)).scores[world.COMMON_COLD]
    assert score == pytest.approx(np.mean([npmi[concept] * cosines[concept] for concept in npmi]))


def test_what_a_method_lacks_is_said(knowledge):
    heart = mention("MS with a rheumatic murmur of the heart.", "MS")
    assert f"{world.MITRAL_STENOSIS} has no definition" in rank("embedding", knowledge, heart).reason
    assert len(rank("jdi", knowledge, heart).winners) == 2
    assert (
        "cannot tell them apart"
        in registry.create("jdi", knowledge).explain(heart, world.MITRAL_STENOSIS).summary
    )
    stranger = replace(mention(ILL), candidates=(world.COMMON_COLD, "C0000000"))
    assert rank("aec", knowledge, stranger).reason == "no citation for C0000000"
    for spec in "jdi", "embedding":
        ranking = rank(spec, knowledge, stranger)
        assert (ranking.scores, ranking.reason) == ({}, "C0000000 is not in the vocabulary")
    assert "no word" in rank("embedding", knowledge, mention("A cold.")).reason


def test_the_query_has_only_monosemous_relatives(knowledge):
    assert str(query_for(knowledge.vocabulary, "cold", world.COLD_TEMPERATURE)) == (
        '"cold temperature"[tiab] OR "low temperature"[tiab]'
        ' OR ("cold"[tiab] AND ("hypothermia"[tiab] OR "shivering"[tiab]))'
    )


def test_retrieval_needs_the_term_beside_a_relative_and_falls_back_to_loose_words(knowledge, tmp_path):
    texts = [
        "Shivering in the cold",
        "Shivering alone",
        "At low temperature",
        "The temperature was low",
        "A cold",
    ]
    background = built([write(tmp_path / "a.xml", *(article(n, text) for n, text in enumerate(texts, 1)))])

    def retrieved(excluded="", limit=100):
        known = Knowledge(knowledge.vocabulary, background, frozenset(excluded))
        return sorted(pmid for pmid, _ in from_index(known, "cold", world.COLD_TEMPERATURE, limit).listed())

    assert retrieved() == ["1", "3"]
    assert retrieved(limit=1) in (["1"], ["3"])
    assert retrieved(excluded="3") == ["1"]
    assert retrieved(excluded="13") == ["4"]


def test_aec_is_multinomial_naive_bayes(knowledge):
    from sklearn.naive_bayes import MultinomialNB

    background, senses = knowledge.background, world.TERMS["cold"]
    content = np.flatnonzero(background.content)
    rows, citations = np.zeros((3, background.size)), []
    for row, sense in zip(rows, senses, strict=False):
        ids, row_counts, count = from_index(knowledge, "cold", sense).counts
        row[ids] = row_counts
        citations.append(count + 1)
    np.add.at(rows[2], background.word_ids(["cold", "fever", "ice", "ice"]), 1)
    alpha = 300 * background.word_counts[content] / background.word_counts[content].sum()
    model = MultinomialNB(alpha=alpha, class_prior=np.divide(citations, sum(citations))).fit(
        rows[:2, content], [0, 1]
    )
    scores = rank("aec:smoothing=300", knowledge, mention("A cold, fever, ice and ice.")).scores
    assert [scores[sense] for sense in senses] == pytest.approx(model.predict_proba(rows[2:, content])[0])


def test_a_summary_scores_as_its_background_does_and_holds_no_citation(knowledge, tmp_path):
    senses = [(c, kind_for("cold"), from_index(knowledge, "cold", c).counts) for c in world.TERMS["cold"]]
    summarise(knowledge.background, senses, "small", tmp_path / "small")
    small = Knowledge(knowledge.vocabulary, Background(tmp_path / "small"))
    for spec in "aec", "jdi", "embedding:threshold=0.3":
        assert rank(spec, small, mention(ILL)).scores == pytest.approx(
            rank(spec, knowledge, mention(ILL)).scores, abs=0.02
        )
    assert "needs a background" in rank("aec", small, mention("A culture of cells.", "culture")).reason
    ids, counts, citations = small.background.sense(*senses[0][:2])
    assert (ids.tolist(), citations) == (senses[0][2].ids.tolist(), senses[0][2].citations)
    assert counts == pytest.approx(senses[0][2].counts, rel=0.13)
    title = knowledge.background.index.title(0).encode()
    assert small.background.index is None
    assert not any(title in path.read_bytes() for path in (tmp_path / "small").iterdir())


def test_pubmed_is_searched_only_when_asked_and_what_it_gave_is_kept(desk, cli):
    import_text(desk, ILL)
    desk.refresh()
    misleading = {
        "1": ("Coryza", "ice winter weather " * 900),
        "2": ("Low temperature", "fever throat nose " * 900),
    }
    with eutils.serving(misleading) as server:
        assert "not been searched" in rank("aec:source=pubmed", desk.knowledge(), mention(ILL)).reason
        assert server.requests == []
        code, out, _ = cli("background", "pubmed", desk.path)
        assert code == 0 and f"cold\t{world.COMMON_COLD}\t1\t1\t" in out
        assert not any("sneezing" in str(request) for request in server.requests)
        assert aec.search_pubmed(desk) == []
    method = registry.create("aec", desk.knowledge())
    assert method.score([mention(ILL)])[0].winner == world.COLD_TEMPERATURE
    assert "in PubMed" in method.explain(mention(ILL), world.COMMON_COLD).summary
    assert (
        rank("aec", desk.knowledge(["2"]), mention(ILL)).reason == f"no citation for {world.COLD_TEMPERATURE}"
    )
    assert rank("aec:source=background", desk.knowledge(), mention(ILL)).winner == world.COMMON_COLD
    assert aec.forget_pubmed(desk, ["cold"]) == 1
    assert rank("aec", desk.knowledge(), mention(ILL)).winner == world.COMMON_COLD


def test_the_starter_is_small_and_has_counts_for_every_starter_sense():
    vocabulary, background = open_vocabulary(), open_background()
    assert sum(path.stat().st_size for path in (vocabulary.path, *background.path.iterdir())) < 30_000_000
    assert background.parts == {"vectors", "cooccurrence", "journals", "senses"}
    lacking = [
        (concept.id, name.text)
        for concept in vocabulary.concepts_named_by("STARTER")
        for name in concept.names
        if name.source == "STARTER"
        and background.sense(concept.id, kind_for(vocabulary.term(name.text))) is None
    ]
    assert lacking == [], "run scripts/build_starter_background.py"
