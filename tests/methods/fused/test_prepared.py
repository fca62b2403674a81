"""Profiles that are made ahead, and the work that new text is spared."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from scripts.prepare_starter import SENSES
from tests import world
from tests.background.made import built
from tests.methods.made import mention
from wsd_desk.desk.backgrounds import open_background, prepare_background, remove_background
from wsd_desk.desk.core import prepared
from wsd_desk.desk.vocabularies import import_vocabulary, open_vocabulary, remove_vocabulary
from wsd_desk.errors import Cancelled
from wsd_desk.methods.fused import cache, method, stored
from wsd_desk.methods.fused.method import Fused
from wsd_desk.methods.fused.preparing import commonest
from wsd_desk.methods.fused.profiles import ARRAYS
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Document

MS = world.TERMS["MS"]
HEART = mention("The murmur and atrial gradient of rheumatic MS were treated by balloon.", MS, "MS")


@pytest.fixture
def made(monkeypatch):
    """The terms whose profiles are made from here on."""
    terms, profile = [], cache.profile
    monkeypatch.setattr(
        cache, "profile", lambda known, term, *rest: terms.append(term) or profile(known, term, *rest)
    )
    return terms


def fused(vocabulary="world", background="world"):
    return Fused(Knowledge(open_vocabulary(vocabulary), open_background(background)))


def files(home):
    return sorted((home / "profiles").glob("*.sqlite"))


def test_a_build_prepares_the_installed_vocabularies_and_the_scores_are_the_same(world_home, answers, made):
    mentions = [answer.mention for answer in answers]
    ready = fused().score(mentions)
    assert made == []
    assert not list(world_home.glob("cache/profiles*"))
    for path in files(world_home):
        path.unlink()
    assert fused().score(mentions) == ready
    assert sorted(made) == sorted(world.TERMS)


def test_a_pair_can_be_prepared_later(world_home, cli, made):
    code, said, _ = cli("background", "prepare", "starter", "--vocabulary", "world")
    assert (code, said) == (0, "Prepared 4 terms of “world” for the background “starter”.\n")
    made.clear()
    assert fused(background="starter").score([HEART])[0].winner == world.MITRAL_STENOSIS
    assert made == []
    assert (
        "no vocabulary named “absent”" in cli("background", "prepare", "world", "--vocabulary", "absent")[2]
    )


def test_an_import_prepares_in_proportion_to_its_size(tmp_path, monkeypatch, made):
    monkeypatch.setattr(prepared, "_CONCEPTS_A_SENSE", 7)
    concepts = import_vocabulary(world.write_rrf(tmp_path / "rrf"), "new").info.concepts
    assert 0 < sum(len(world.TERMS[term]) for term in made) <= concepts // 7


def test_the_commonest_terms_come_first_and_stop_at_the_limit(knowledge):
    background, every = knowledge.background, commonest(knowledge, 100)
    uses = [background.document_counts[background.word_ids([name.term.lower()])[0]] for name in every]
    assert {name.term for name in every} == set(world.TERMS)
    assert uses == sorted(uses, reverse=True)
    assert commonest(knowledge, len(every[0].candidates) + 1) == every[:1]


def test_profiles_go_with_what_they_were_made_from(world_home, tmp_path, made):
    before = fused().score([HEART])
    built(
        [world.write_pubmed_xml(tmp_path / "other.xml", 90, seed=5)],
        "world",
        vocabulary="world",
        overwrite=True,
    )
    assert len(files(world_home)) == 1
    assert fused().score([HEART]) != before
    prepare_background("starter", "world")
    remove_background("world")
    assert len(files(world_home)) == 1
    remove_vocabulary("world")
    assert files(world_home) == []


def test_a_build_that_is_stopped_while_preparing_carries_on(world_home, tmp_path):
    def stop(stage, *_):
        if stage.startswith("Preparing"):
            raise Cancelled

    citations, before = [world.write_pubmed_xml(tmp_path / "few.xml", 90)], files(world_home)
    with pytest.raises(Cancelled):
        built(citations, vocabulary="world", progress=stop)
    assert files(world_home) == before
    built(citations, vocabulary="world")
    assert len(files(world_home)) == len(before) + 1


@pytest.mark.parametrize("damage", ["file", "substr(packed, 1, 900)", "'text'", "NULL"])
def test_damaged_profiles_are_made_again(world_home, made, damage):
    whole = fused().score([HEART])
    for path in files(world_home):
        if damage == "file":
            path.write_bytes(b"not a database" * 100)
        else:
            with closing(sqlite3.connect(path)) as disk, disk:
                disk.execute(f"UPDATE profiles SET packed = {damage}")
    assert (fused().score([HEART]), made) == (whole, ["MS"])


def test_a_prepared_profile_does_not_serve_a_citation_that_it_was_made_from(knowledge):
    scorer = Fused(knowledge)
    citation = scorer.profiles.get(HEART).sources[0]
    own = replace(HEART, document=Document(HEART.document.text, str(knowledge.background.pmids[citation])))
    assert citation not in scorer.profiles.get(own).sources


def test_the_shipped_profiles_are_up_to_date(starter):
    """If this fails, run `python -m scripts.prepare_starter`. Processors round, and break ties, in their own ways."""
    store = stored.ProfileStore(starter.vocabulary, starter.background)
    assert [path.name for path in (RESOURCES / stored.PREPARED).iterdir()] == [store.pair]
    names = {name.key(store.pair): name for name in commonest(starter, SENSES)}
    shipped = store.read(list(names))
    assert len(shipped) == len(names) > 200
    for key in list(names)[::20]:
        theirs, fresh = shipped[key], names[key].make(starter)
        for name in "stems", "phrases", "own_stems", "collocations":
            assert getattr(theirs, name) == getattr(fresh, name)
        for name in set(ARRAYS) - {"keys", "table", "topics"}:
            np.testing.assert_allclose(getattr(theirs, name), getattr(fresh, name), atol=0.02)
        np.testing.assert_allclose(theirs.topics, fresh.topics.astype(int), atol=2)
        keys = np.union1d(theirs.keys[:-1], fresh.keys[:-1])
        differences = abs(theirs.look_up(keys).astype(int) - fresh.look_up(keys))
        assert (differences.max((1, 2)) > 1).mean() < 0.03


def test_a_batch_is_read_once_for_each_number_of_candidates(knowledge, answers, monkeypatch):
    mentions, sizes, extractor = [answer.mention for answer in answers], [], method.TermFeatures
    alone = [Fused(knowledge).outputs([each])[0].logits for each in mentions[::7]]
    monkeypatch.setattr(
        method, "TermFeatures", lambda *given: sizes.append(len(given[1])) or extractor(*given)
    )
    together = Fused(knowledge).outputs(mentions)
    assert len(sizes) == 2
    for output, logits in zip(together[::7], alone, strict=True):
        np.testing.assert_allclose(output.logits, logits, atol=1e-9)


def test_scores_do_not_depend_on_how_mentions_are_batched(knowledge, answers, monkeypatch):
    mentions = [answer.mention for answer in answers]
    together = Fused(knowledge).score(mentions)
    monkeypatch.setattr(method, "_PASSAGES", 7)
    monkeypatch.setattr(method, "_PAIRS", 9)
    apart = Fused(knowledge).score(mentions[::-1])[::-1]
    assert [each.scores for each in apart] == [pytest.approx(each.scores, abs=1e-9) for each in together]


def test_a_profile_gives_zeros_for_keys_that_it_lacks(knowledge):
    whole = Fused(knowledge).profiles.get(HEART)
    part = replace(whole, keys=whole.keys[-6:], table=whole.table[-6:])
    assert (whole.look_up(whole.keys[:-1]) == whole.table[:-1]).all() and whole.table[:-6].any()
    assert not part.look_up(np.array([-4, -1, *whole.keys[:-6], whole.keys[-2] + 1, 10**9])).any()
