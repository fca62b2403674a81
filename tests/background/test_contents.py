"""What a background learns, against plain counting."""

import math
import os
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from tests import world
from tests.background.made import QUICK, arrays, article, built, deletion, found, write
from wsd_desk.background import index, mapping, merging
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.errors import DeskError

WORDS = ["ache", "bone", "cell", "the", "éclat"]


@pytest.fixture
def texts():
    rng = random.Random(0)
    return {pmid: rng.choices(WORDS, k=rng.randint(1, 9)) for pmid in range(1, 61)}


@pytest.fixture
def pieced(texts, tmp_path, monkeypatch):
    """Built from two files, in many chunks and segments."""
    monkeypatch.setattr(mapping, "CHUNK_RECORDS", 7)
    monkeypatch.setattr(index, "SEGMENT", 32)
    records = [article(pmid, " ".join(words), [f"D{pmid % 4:06}"]) for pmid, words in texts.items()]
    return built([write(tmp_path / "a.xml", *records[:25]), write(tmp_path / "b.xml", *records[25:])])


def test_counts_and_idf(pieced, texts):
    ids = pieced.word_ids(WORDS)
    assert pieced.word_counts[ids].tolist() == [sum(t.count(w) for t in texts.values()) for w in WORDS]
    holding = [sum(word in text for text in texts.values()) for word in WORDS]
    assert pieced.idf[ids] == pytest.approx([math.log(61 / count) for count in holding], rel=1e-5)
    assert pieced.word_ids(["zebra", "achey", "ach", "x" * 99]).tolist() == [-1] * 4
    ids, counts, citations = pieced.index.summed([0, 40])
    assert dict(zip(map(pieced.word, ids), counts, strict=True)) == Counter(texts[1] + texts[41])
    assert citations == 2


def test_a_long_phrase_is_found_in_the_citations_that_quote_it(pieced, texts):
    quotations = [" ".join(text[-9:]) for text in texts.values() if len(text) >= 9]
    assert quotations
    for phrase in [*quotations, *(f"{each} bone" for each in quotations)]:
        assert found(pieced, phrase) == [pmid for pmid, text in texts.items() if phrase in " ".join(text)]


def test_every_phrase_and_heading_is_found_where_it_stands(pieced, texts):
    for size in 1, 2, 3:
        for phrase in map(" ".join, product(WORDS, repeat=size)):
            assert found(pieced, phrase) == [pmid for pmid, text in texts.items() if phrase in " ".join(text)]
    assert pieced.pmids[pieced.index.with_heading("MESH:D000001")].tolist() == list(range(1, 61, 4))
    assert pieced.overlap({"3", "61", "not a pmid"}) == 1


def test_a_common_word_is_searched_in_the_newest_citations_only(pieced, monkeypatch):
    everywhere = pieced.index.positions(pieced.word_ids(["bone"]))
    monkeypatch.setattr("wsd_desk.background.index.MAX_PLACES", 11)
    assert pieced.index.positions(pieced.word_ids(["bone"])).tolist() == everywhere[-11:].tolist()


def test_nearest_citations_are_those_of_highest_cosine(pieced, texts):
    def unit(words):
        weights = [(1 + math.log(words.count(w))) if w in words and w != "the" else 0 for w in WORDS]
        vector = np.array(weights) * pieced.idf[pieced.word_ids(WORDS)]
        return vector / (np.linalg.norm(vector) or 1)

    query = ["ache", "ache", "cell", "the"]
    expected = [unit(text) @ unit(query) for text in texts.values()]
    citations, cosines = pieced.index.nearest(pieced.word_ids(query), 5)
    assert cosines == pytest.approx(sorted(expected, reverse=True)[:5], abs=1e-5)
    assert cosines == pytest.approx([expected[citation] for citation in citations], abs=1e-5)


def test_later_records_and_deletions_win(tmp_path):
    baseline = [
        article(1, "stale"),
        article(2, "doomed"),
        article(3, "early"),
        article(3, "late"),
        article(4, "gone"),
    ]
    write(tmp_path / "pubmed26n0001.xml", *baseline)
    write(tmp_path / "pubmed26n0002.xml", article(1, "fresh"), deletion(2), deletion(4), deletion(77))
    write(tmp_path / "pubmed26n0003.xml", article(4, "restored"))
    background = built(sorted(tmp_path.glob("*.xml"), reverse=True))
    words = {
        background.word(word): found(background, background.word(word)) for word in range(background.size)
    }
    assert words == {"fresh": [1], "late": [3], "restored": [4]}
    assert (background.info.citations, background.info.dropped) == (3, 4)


def test_only_the_commonest_words_get_ids(tmp_path, monkeypatch):
    monkeypatch.setattr(merging, "MAX_WORDS", 2)
    monkeypatch.setattr(mapping, "CHUNK_RECORDS", 3)
    background = built([write(tmp_path / "a.xml", *(article(n, f"ache rare{n} bone") for n in range(1, 20)))])
    assert background.word_counts.tolist() == [19, 19]
    assert found(background, "ache bone") == []


def test_long_forms_are_mined_with_their_citations(world_home):
    background = open_background("world")
    assert background.long_forms("MS") == {"mitral stenosis": 40, "multiple sclerosis": 40}
    indexed = background.index.with_heading(f"MESH:{world.mesh_id(world.MITRAL_STENOSIS)}")
    assert background.index.defining("MS")["mitral stenosis"].tolist() == indexed.tolist()


@pytest.fixture
def indexed(tmp_path):
    """Citations of three headings each. D000001 and D000002 go together."""
    rng = random.Random(1)
    others = [f"D{n:06}" for n in range(3, 30)]
    sets = [["D000001", "D000002", rng.choice(others)] for _ in range(10)] + [
        rng.sample(others, 3) for _ in range(85)
    ]
    sets += [["D000001", *rng.sample(others, 2)] for _ in range(5)]
    return write(tmp_path / "a.xml", *(article(n, "ache", own) for n, own in enumerate(sets, 1))), sets


NPMI = math.log(0.10 / (0.15 * 0.10)) / -math.log(0.10)


def test_npmi(indexed):
    background = built([indexed[0]])
    assert background.related("MESH:D000001", 0.8) == {"MESH:D000002": pytest.approx(NPMI)}
    assert background.related("MESH:D000002", 0.8) == {"MESH:D000001": pytest.approx(NPMI)}
    assert background.related("MESH:D000001", 0.9) == background.related("MESH:D777777") == {}


def test_mrcoc_sums_years_and_both_orders_and_brings_its_own_headings(indexed, tmp_path):
    rows = [
        f"{a.replace('D0', 'D5')}|C1|{b.replace('D0', 'D5')}|C2|1|0|{2000 + n}|MED|0|0|0|0|0|0|0|0"
        for n, own in enumerate(indexed[1])
        for a, b in combinations(own[:: 1 if n % 2 else -1], 2)
    ]
    (tmp_path / "mrcoc.txt").write_text("\r\n".join(["DUI1|CUI1|DUI2|CUI2|Freq|StarFreq", *rows, "", ""]))
    background = built([indexed[0]], mrcoc=tmp_path / "mrcoc.txt")
    assert background.related("MESH:D500001", 0.8) == {"MESH:D500002": pytest.approx(NPMI)}
    assert background.related("MESH:D000001") == {}
    assert [given.role for given in background.info.inputs] == ["citations", "mrcoc"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("123|1|2020|D000001|D000002\n", "summary_CoOccurs"),
        ("D000001|C1|D000002|C2|4|0\nD000001|C1|D0", "line 2"),
    ],
)
def test_a_wrong_mrcoc_is_refused(indexed, tmp_path, text, cause):
    (tmp_path / "mrcoc.txt").write_text(text)
    with pytest.raises(DeskError, match=cause):
        built([indexed[0]], mrcoc=tmp_path / "mrcoc.txt")


@pytest.mark.parametrize(
    "table",
    [
        "nlm_id\tdescriptor\n0001\tBones\n0001\tPain\n02R\tPain\n",
        "\ufeffJournals, 2024\r\n\r\nDescriptor;NLM ID\r\nBones;1\r\nPain;1\r\n;\r\nPain;2r\r\n",
    ],
)
def test_words_are_counted_against_their_journals_descriptors(tmp_path, table):
    (tmp_path / "journals.tsv").write_text(table, "utf-8")
    records = (
        article(1, "ache ache bone", journal="0001"),
        article(2, "ache", journal="02R"),
        article(3, "ache"),
    )
    background = built([write(tmp_path / "a.xml", *records)], journals=tmp_path / "journals.tsv")
    assert background.descriptors == {"Bones": 1, "Pain": 2}
    assert background.descriptor_counts(background.word_ids(["ache", "bone", "zebra"])).tolist() == [
        [1, 2],
        [1, 1],
        [0, 0],
    ]


def test_vectors_and_topics_bring_a_senses_words_together(world_home):
    background = open_background("world")
    for rows_of in background.vectors_of, background.topics_of:
        rows = rows_of(background.word_ids(["nose", "throat", "glacier", "the", "winter"]))[
            :, : 9 if rows_of == background.topics_of else None
        ]
        assert not rows[2:4].any()
        nose, throat, winter = (row / np.linalg.norm(row) for row in rows[[0, 1, 4]])
        assert nose @ throat > nose @ winter


def test_the_sample_is_capped_and_seeded(tmp_path):
    files = [write(tmp_path / "a.xml", *(article(n, f"word{n} " * 3) for n in range(1, 41)))]
    first, again, other = (
        built(files, name, replace(QUICK, sample=5, seed=seed))
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    trained = [np.flatnonzero(background.vectors.any(axis=1)).tolist() for background in (first, other)]
    assert list(map(len, trained)) == [5, 5]
    assert trained[0] != trained[1]
    assert arrays(first) == arrays(again)
    assert first.info.fingerprint == again.info.fingerprint != other.info.fingerprint


def test_an_index_that_is_cut_short_while_open_is_called_damaged(pieced):
    os.truncate(pieced.path / "words_places.npy", 140)
    with pytest.raises(DeskError, match=r"words_places\.npy.*cut short"):
        pieced.index.positions(pieced.word_ids(["bone"]))
