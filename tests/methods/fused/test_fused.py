import random
import subprocess
import sys
from dataclasses import replace

import pytest

from tests import world
from tests.methods.made import mention
from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import import_vocabulary, open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.evaluator import evaluate
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.fused import cache
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.features import FEATURE_GROUPS, FEATURES
from wsd_desk.methods.fused.method import Fused
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.fused.profiles import VERSION
from wsd_desk.records import Caveat, Concept, Definition, Document

MS = world.TERMS["MS"]
UNPREPARED = *MS, "LOCAL:absent"
HEART = "The murmur and atrial gradient of rheumatic MS were treated by balloon."


def ranking(knowledge, text, candidates, term="MS"):
    return Fused(knowledge).score([mention(text, candidates, term)])[0]


def suggested(starter, text, term):
    (found,) = [m for m in TermFinder(starter.vocabulary).mentions(Document(text)) if m.text == term]
    (ranked,) = Fused(starter).score([found])
    return starter.vocabulary.concept(ranked.winner).name.lower()


def test_it_tells_the_worlds_senses_apart(knowledge, answers):
    rankings = Fused(knowledge).score([answer.mention for answer in answers])
    assert [r.winner for r in rankings] == [answer.decision.concepts[0] for answer in answers]


@pytest.mark.parametrize(
    ("features", "named"), [(FEATURES[::-1], "their order"), ((*FEATURES[1:], "novel"), "novel, text model")]
)
def test_weights_that_were_fitted_on_other_features_are_refused(features, named):
    with pytest.raises(DeskError, match=f"other features .{named}."):
        shipped("indexed", features)


def test_the_weights_fit_the_features_and_each_feature_is_explained_once():
    assert {len(shipped(name, FEATURES).linear) for name in ("indexed", "bare", "indexed nil")} == {
        len(FEATURES)
    }
    assert sorted(name for names in FEATURE_GROUPS.values() for name in names) == sorted(FEATURES)


@pytest.mark.parametrize("long", ["multiple sclerosis", "multiple scleroses", "multipel sclerosis"])
def test_a_definition_settles_it_even_if_loosely_written(knowledge, long):
    text = f"We studied {long} (MS) with a murmur."
    assert ranking(knowledge, text, MS).scores[world.MULTIPLE_SCLEROSIS] > 0.9
    evidence = Fused(knowledge).explain(mention(text, MS, "MS"), world.MULTIPLE_SCLEROSIS)
    assert f"defined here as “{long}”" in evidence.summary
    assert ((11, 11 + len(long)),) in [clue.spans for clue in evidence.sections[0].clues]


def test_evidence_counts_the_citations_and_underlines_their_words(knowledge):
    evidence = Fused(knowledge).explain(mention(HEART, MS, "MS"), world.MITRAL_STENOSIS)
    assert "the text is like 40 citations about Mitral Stenosis" in [
        clue.label for clue in evidence.sections[0].clues
    ]
    underlined = {HEART[slice(*span)] for clue in evidence.sections[1].clues for span in clue.spans}
    assert {"murmur", "balloon"} <= underlined


def test_a_candidate_that_the_vocabulary_lacks_wins_only_where_the_known_one_does_not_fit(knowledge):
    candidates = "LOCAL:absent", world.MULTIPLE_SCLEROSIS
    assert ranking(knowledge, HEART, candidates).winner == "LOCAL:absent"
    assert (
        ranking(knowledge, "Relapsing MS with optic and spinal lesions.", candidates).winner == candidates[1]
    )
    assert ranking(knowledge, HEART, ("LOCAL:a", "LOCAL:b")) == ranking(knowledge, "MS", ("LOCAL:c",))
    assert ranking(knowledge, HEART, ("LOCAL:a", "LOCAL:b")).caveats == (Caveat.NOTHING_KNOWN,)


def test_it_says_when_no_candidate_fits(starter):
    text, senses = (
        "Dairy cows on pasture gave 2 kg of milk solids (MS) a day.",
        starter.vocabulary.senses("MS"),
    )
    assert ranking(starter, text, senses).caveats == (Caveat.NONE_FITS,)
    assert Caveat.NONE_FITS in Fused(starter).explain(mention(text, senses, "MS"), senses[0]).summary
    assert ranking(starter, "Interferon reduced relapses and brain lesions in MS.", senses).reason == ""


def test_citations_under_evaluation_teach_it_nothing(knowledge):
    ranking(knowledge, HEART, MS)  # the cached profile must not serve either
    blinded = replace(knowledge, excluded=frozenset(map(str, knowledge.background.pmids.tolist())))
    assert not Fused(blinded).profiles.get(mention(HEART, MS, "MS")).table.any()


def test_in_a_long_document_each_mention_has_its_own_context(knowledge):
    rng = random.Random(0)
    text = " ".join(world.sentence(c, rng, "MS" * (n == 40)) for c in MS for n in range(80))
    mentions = [m for m in TermFinder(knowledge.vocabulary).mentions(Document(text)) if m.term == "MS"]
    assert [r.winner for r in Fused(knowledge).score(mentions)] == list(MS)


def test_a_second_start_reads_profiles_from_disk(knowledge, monkeypatch):
    first = ranking(knowledge, HEART, UNPREPARED)
    monkeypatch.setattr(cache, "profile", lambda *_: pytest.fail("The profile was made again."))
    assert ranking(replace(knowledge), HEART, UNPREPARED) == first


def test_a_damaged_cache_is_replaced(knowledge, home):
    (home / "cache").mkdir()
    (path := home / "cache" / f"profiles-{VERSION}.sqlite").write_bytes(b"not a database" * 100)
    assert ranking(knowledge, HEART, UNPREPARED).winner == world.MITRAL_STENOSIS
    assert ranking(replace(knowledge), HEART, UNPREPARED).winner == world.MITRAL_STENOSIS
    assert path.read_bytes().startswith(b"SQLite")


def test_the_profiles_of_an_earlier_version_are_deleted(knowledge, home):
    (home / "cache").mkdir()
    (home / "cache" / "profiles-2.sqlite").touch()
    ranking(knowledge, HEART, UNPREPARED)
    assert [path.name for path in (home / "cache").iterdir()] == [f"profiles-{VERSION}.sqlite"]


@pytest.mark.parametrize(
    ("text", "term", "name"),
    [
        ("Rats exposed to cold at 4 degrees C shivered and lost body heat.", "cold", "cold temperature"),
        ("Rhinovirus gave the children a cold, with cough and a runny nose.", "cold", "common cold"),
        ("Interferon beta reduced relapses and brain lesions in MS.", "MS", "multiple sclerosis"),
        ("Peptides were identified by MS after liquid chromatography.", "MS", "mass spectrometry"),
    ],
)
def test_the_starter_is_enough(starter, text, term, name):
    assert suggested(starter, text, term) == name


def test_it_needs_neither_scipy_nor_scikit_learn():
    code = "import sys, wsd_desk.methods.fused; assert not {'scipy', 'sklearn'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_with_the_starter_background_it_is_right_and_calibrated_on_real_abbreviations(data):
    import_vocabulary(data / "open-rrf", "open")
    read = formats.read(data / "open-wsd/abbreviations", formats.Report())
    answers = [answer for each in read for answer in each.answers]
    figures = compute_metrics(
        evaluate(answers, ["fused"], open_vocabulary("open"), open_background())
    ).methods
    assert figures["fused"].accuracy > 0.9
    assert figures["fused"].calibration_error < 0.05


@pytest.mark.parametrize("method", [Fused, Corpus])
def test_a_concept_that_the_project_defines_is_known_by_its_latest_definition(knowledge, method):
    glosses = {"LOCAL:a": "A murmur of the atrial valve.", "LOCAL:b": "Relapsing optic and spinal lesions."}

    def defined(concept):
        return Concept(concept, "My sense", definitions=(Definition(glosses[concept], "project"),))

    scorer = method(replace(knowledge, defined=defined))
    mentions = [mention(f"{HEART} Case {number}.", tuple(glosses), "MS") for number in range(3)]
    scorer.prepare("MS", mentions)
    assert scorer.score(mentions)[0].winner == "LOCAL:a"
    glosses.update(zip(glosses, list(glosses.values())[::-1], strict=True))
    assert scorer.score(mentions)[0].winner == "LOCAL:b"
