import random

import numpy as np
import pytest

from tests.vocabulary.making import DISEASE, PHENOMENON, built, entry, path_of
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.records import Definition, Name, Relation
from wsd_desk.vocabulary import About, Vocabulary, arrays
from wsd_desk.vocabulary.build import builder, edges, indexing, spool
from wsd_desk.vocabulary.build.builder import build_from_entries


def test_a_concept_comes_back_as_it_went_in():
    given = entry("X1", 'Ménière | "x"', "𝛽 wave", types=[DISEASE], definition="Dizzy.", codes=["MESH:D1"])
    vocabulary = built(given, entry("LOCAL:a b", "Other"))
    assert vocabulary.concept("X1") == given.concept
    assert vocabulary.concept("X9") is None
    assert list(vocabulary.concepts(["X9", "LOCAL:a b"])) == ["LOCAL:a b"]
    assert vocabulary.resolve("MESH:D1") == vocabulary.resolve("X1") == ("X1",)
    assert vocabulary.resolve("MESH:D2") == ()


def test_entries_with_one_id_merge_and_the_first_name_is_preferred():
    vocabulary = built(entry("X1", "Zeta"), entry("X1", "Alpha", source="B", definition="Two\nlines\x1e."))
    concept = vocabulary.concept("X1")
    assert (concept.name, concept.names) == ("Zeta", (Name("Zeta", "SRC"), Name("Alpha", "B")))
    assert concept.definitions == (Definition("Two lines .", "B"),)
    assert [source.id for source in vocabulary.info.sources] == ["B", "SRC"]


def test_the_graph_is_symmetric_and_kinds_can_be_left_out():
    vocabulary = built(entry("A", "a1", PAR="B", RO="B C A GONE", AQ="D"), *(entry(x, "b1") for x in "BCD"))
    assert vocabulary.related("B") == [Relation("CHD", "A"), Relation("RO", "A")]
    assert vocabulary.related("D") == vocabulary.related("GONE") == []
    graph = vocabulary.graph()
    assert (graph.indptr.tolist(), graph.indices.tolist()) == ([0, 2, 3, 4, 4], [1, 2, 0, 0])
    assert vocabulary.numbering.nodes(["C", "GONE"]).tolist() == [2, -1]
    assert vocabulary.graph(frozenset({"RO"})).degrees.tolist() == [1, 1, 0, 0]
    assert vocabulary.graph(frozenset({"RO", "PAR"})).degrees.sum() == 0


def test_word_statistics_count_concepts():
    vocabulary = built(
        entry("A", "Cold sores", "cold sore", types=[DISEASE]),
        entry("B", "Attack of the cold", types=[DISEASE], definition="Sore."),
        entry("C", "Heat", types=[PHENOMENON]),
    )
    assert vocabulary.concept_frequency(["sore", "heat", "absent"]).tolist() == [2, 1, 0]
    assert vocabulary.type_words("T047") == {"cold": 2, "attack": 1, "sore": 1, "sores": 1}
    assert vocabulary.type_words("T999") == {}


def test_building_in_small_pieces_from_shuffled_entries_gives_the_same_answers(monkeypatch):
    rng = random.Random(0)
    words = [f"word{n}" for n in range(30)]
    entries = [
        entry(f"X{n}", *(" ".join(rng.sample(words, k)) for k in (2, 1)), types=[DISEASE], PAR=f"X{n // 3}")
        for n in range(200)
    ]
    whole = built(*entries, name="whole")
    assert built(*entries, name="again").info.fingerprint == whole.info.fingerprint
    monkeypatch.setattr(builder, "_ENTRIES_AT_ONCE", 30)
    monkeypatch.setattr(spool, "_MAX_HELD_ROWS", 40)
    monkeypatch.setattr(indexing, "NAMES_AT_ONCE", 70)
    monkeypatch.setattr(indexing, "_MAX_COUNTS", 100)
    monkeypatch.setattr(edges, "_BUCKET_BITS", 5)
    pieces = built(*rng.sample(entries, len(entries)), name="pieces")
    assert list(pieces) == list(whole)
    assert all(pieces.related(c.id) == whole.related(c.id) for c in whole)
    assert all(pieces.senses(w) == whole.senses(w) and pieces.search(w) == whole.search(w) for w in words)
    assert np.array_equal(pieces.concept_frequency(words), whole.concept_frequency(words))
    assert pieces.type_words("T047") == whole.type_words("T047")


def test_names_with_no_words_still_build():
    vocabulary = built(entry("X1", "+++"))
    assert (vocabulary.concept("X1").name, vocabulary.find("a +++ b"), vocabulary.search("a")) == (
        "+++",
        (),
        [],
    )


@pytest.mark.parametrize("error", [Cancelled(), OSError(28, "No space left on device")])
def test_stopping_at_any_stage_leaves_the_earlier_vocabulary_and_nothing_else(error):
    built(entry("X1", "Earlier"))
    stages = []
    build_from_entries(
        [entry("X1", "Later")], path_of("other"), About("other"), lambda s, *_: stages.append(s)
    )
    path_of("other").unlink()
    for stage in set(stages):

        def stop(reached, done, total, stage=stage):
            if reached == stage:
                raise error

        with pytest.raises(DeskError):
            build_from_entries([entry("X1", "Later")], path_of("made"), About("made"), stop)
        assert list(path_of("made").parent.iterdir()) == [path_of("made")]
    assert Vocabulary(path_of("made")).concept("X1").name == "Earlier"


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_file_cut_short_is_named_as_damaged(kept, tmp_path):
    cut = tmp_path / "cut"
    cut.write_bytes(built(entry("X1", "Name")).path.read_bytes()[:kept])
    with pytest.raises(DeskError, match=r"cut: .*damaged"):
        Vocabulary(cut)


def test_a_newer_format_is_refused_with_advice(monkeypatch):
    path = built(entry("X1", "Name")).path
    monkeypatch.setattr(arrays, "FORMAT", arrays.FORMAT - 1)
    with pytest.raises(DeskError, match=r"newer WSD Desk.*Upgrade"):
        Vocabulary(path)
