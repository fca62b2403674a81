"""A vocabulary that another version built is indexed again, once. The fixture was built by the first release."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.vocabulary.making import DISEASE, EARLY, EARLY_FINGERPRINT, built, entry, path_of
from wsd_desk.cli import common
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.vocabularies import (
    import_vocabulary,
    list_vocabularies,
    open_vocabulary,
    remove_vocabulary,
)
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.progress import silent
from wsd_desk.records import Relation
from wsd_desk.vocabulary import Vocabulary, indexes
from wsd_desk.vocabulary.build import indexing


@pytest.fixture
def early():
    return shutil.copy(EARLY, path_of("early"))


@pytest.fixture
def runs(monkeypatch):
    """The times that a vocabulary has been indexed again."""
    calls, index_again = [], indexing.index_again
    monkeypatch.setattr(indexing, "index_again", lambda *given: calls.append(1) or index_again(*given))
    return calls


def cached(home):
    return list(home.glob("cache/indexes/*"))


def test_an_early_vocabulary_opens_whole_with_todays_terms_and_search(early):
    vocabulary = Vocabulary(early)
    cold = vocabulary.concept("X1")
    assert (cold.name, cold.types, cold.definitions[0].text) == (
        "Common Cold",
        (DISEASE,),
        "A mild infection of the nose.",
    )
    assert (vocabulary.resolve("SRC:1"), vocabulary.related("X1")) == (("X1",), [Relation("PAR", "X3")])
    assert len(list(vocabulary)) == 10
    assert [vocabulary.senses(name) for name in ("colds", "brain tumour", "HER2+", "TNFα")] == [
        ("X1", "X2"),
        ("X4",),
        ("X6",),
        ("X8",),
    ]
    assert vocabulary.near("meniere's disease")[0].name == "Ménière Disease"
    assert vocabulary.search("necrosis fac")[0].id == "X8"
    assert vocabulary.concept_frequency(["nose", "diseas"]).tolist() == [1, 2]
    assert vocabulary.type_words("T047")["disease"] == 2
    assert vocabulary.info.fingerprint == EARLY_FINGERPRINT
    assert early.read_bytes() == EARLY.read_bytes()


def test_a_project_that_recorded_it_does_not_warn(early, tmp_path):
    with Desk.create(tmp_path / "p.wsd", "curator-a", vocabulary="early") as desk:
        assert desk.settings.vocabulary_fingerprint == EARLY_FINGERPRINT
        import_text(desk, "She had a cold.")
        desk.refresh()
        assert desk.lists.tally().total() == 1
    with Desk.open(tmp_path / "p.wsd") as desk:
        assert desk.vocabulary.is_indexed
        assert not desk.warnings()


def test_it_is_indexed_once_and_only_when_needed(early, runs):
    assert [resource.problem for resource in list_vocabularies()] == ["", ""]
    assert Vocabulary(early).concept("X1") and not runs
    assert Vocabulary(early).senses("cold") == Vocabulary(early).senses("cold") == ("X1", "X2")
    assert len(runs) == 1


def test_of_two_that_open_it_together_one_waits(early, runs):
    indexing_began, waited = threading.Event(), threading.Event()

    def hold(*_):
        indexing_began.set()
        assert waited.wait(60)

    first, second = Vocabulary(early), Vocabulary(early)
    with ThreadPoolExecutor() as pool:
        job = pool.submit(first.index, hold)
        assert indexing_began.wait(60)
        second.index(lambda *_: waited.set())
        job.result()
    assert first.senses("cold") == second.senses("cold") == ("X1", "X2")
    assert len(runs) == 1


@pytest.mark.parametrize("error", [Cancelled(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("reports", [0, 4])
def test_stopping_leaves_nothing_and_it_can_start_again(early, home, error, reports):
    left = list(range(reports))

    def stop(*_):
        if not left:
            raise error
        left.pop()

    vocabulary = Vocabulary(early)
    with pytest.raises(DeskError):
        vocabulary.index(stop)
    assert not vocabulary.is_indexed and not cached(home)
    assert vocabulary.senses("cold") == ("X1", "X2")


def test_a_data_folder_that_cannot_hold_the_indexes_is_no_obstacle(early, home):
    for name in ("cache", "locks"):
        (home / name).touch()  # permissions would not stop root
    assert Vocabulary(early).senses("cold") == ("X1", "X2")
    assert Vocabulary(early).is_indexed
    Vocabulary(early).indexes.path.unlink()


def test_damaged_indexes_are_made_again(early):
    path = Vocabulary(early).index().path
    path.write_bytes(path.read_bytes()[:100])
    assert Vocabulary(early).senses("cold") == ("X1", "X2")


def test_another_version_replaces_the_indexes_and_changes_only_the_state(home, runs, monkeypatch):
    made = built(entry("X1", "Cold"))
    fingerprint, states = made.info.fingerprint, {made.state}
    for version in ("next", "later"):
        monkeypatch.setattr(indexes, "VERSION", version)
        again = Vocabulary(made.path)
        assert (again.senses("cold"), again.info.fingerprint) == (("X1",), fingerprint)
        states.add(again.state)
    assert (len(runs), len(cached(home)), len(states)) == (2, 1, 3)


def test_a_colleagues_file_is_checked_and_indexed_and_its_indexes_go_with_the_last_copy(home, tmp_path):
    stages = []
    import_vocabulary(EARLY, "one", progress=lambda stage, *_: stages.append(stage))
    import_vocabulary(EARLY, "two")
    assert "Indexing “one” for this version, once" in stages
    remove_vocabulary("one")
    assert len(cached(home)) == 1
    remove_vocabulary("two")
    assert not cached(home)
    (tmp_path / "changed").write_bytes(EARLY.read_bytes().replace(b"X1X10", b"Y1X10"))
    with pytest.raises(DeskError, match="damaged"):
        import_vocabulary(tmp_path / "changed", "three")


def test_a_command_shows_the_progress(early, cli, monkeypatch):
    monkeypatch.setattr(common, "_QUIET_SECONDS", 0)
    code, out, err = cli("vocabulary", "search", "brain", "tumour", "--vocabulary", "early")
    assert (code, out.splitlines()[1][:2]) == (0, "X4")
    assert "Indexing “early”" in err


def test_indexing_again_gives_what_the_build_gave(monkeypatch):
    monkeypatch.setattr(indexing, "NAMES_AT_ONCE", 20)
    entries = [
        entry(
            f"X{n}",
            f"Type {n} tumours",
            f"IL-{n % 7}β",
            "+" * (n % 2),
            types=[DISEASE][: n % 3],
            definition="Sore." * (n % 2),
        )
        for n in range(30)
    ]
    made = built(*entries)
    monkeypatch.setattr(indexes, "VERSION", "next")
    again = Vocabulary(made.path).index()
    assert again.path != made.path
    assert all(np.array_equal(again[name], made.arrays[name]) for name in again)


def test_the_starter_ships_with_todays_indexes(monkeypatch):
    starter = open_vocabulary()
    assert starter.arrays.header["indexes"] == indexes.VERSION, "run build_starter_vocabulary.py"
    monkeypatch.setattr(indexes, "VERSION", "next")
    again = Vocabulary(starter.path).index(silent)
    for name in ("term_keys", "stem_keys", "words"):
        assert np.array_equal(again[name], starter.arrays[name]), (
            "add one to terms.RULES, and build the starter"
        )
