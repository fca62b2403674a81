"""aec's samples are searched for ahead, with the same result as when they are needed."""

import sqlite3
from contextlib import closing

import pytest

from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec import prepared


@pytest.fixture
def searched(monkeypatch, world_home):
    """The senses that are searched for from here on."""
    senses, samples = [], prepared.samples
    monkeypatch.setattr(
        prepared, "samples", lambda known, some, size: senses.extend(some) or samples(known, some, size)
    )
    return senses


def scored(answers, spec="aec", excluded=()):
    knowledge = Knowledge(open_vocabulary("world"), open_background("world"), frozenset(excluded))
    return registry.create(spec, knowledge).score([answer.mention for answer in answers])


@pytest.mark.parametrize("spec", ["aec", "aec:citations=3"])
def test_damaged_samples_are_searched_for_again_with_the_same_scores(world_home, answers, searched, spec):
    ready = scored(answers, spec)
    assert all(ranking.scores for ranking in ready)
    assert not searched
    for path in (world_home / "profiles").glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as disk, disk:
            disk.execute("UPDATE profiles SET packed = substr(packed, 1, 12)")
    assert scored(answers, spec) == ready
    assert searched


def test_more_citations_than_were_prepared_are_searched_for(answers, searched):
    scored(answers, "aec:citations=101")
    assert searched


def test_samples_that_may_hold_an_excluded_citation_are_not_used(answers, searched):
    scored(answers, excluded=[str(open_background("world").pmids[0])])
    assert searched
