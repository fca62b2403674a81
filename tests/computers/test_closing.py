"""Nothing stays open or mapped once it is let go of, since Windows could then neither remove nor replace it."""

import gc

import pytest

import wsd_desk as api
from tests import world
from tests.computers.held import held, needs_maps, refuse_as_windows
from wsd_desk.desk import backgrounds, vocabularies
from wsd_desk.desk.evaluating.process import StudyOptions, StudyProcess
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.releases import move_project
from wsd_desk.progress import silent
from wsd_desk.records import AnnotatedDocument, Document

pytestmark = needs_maps
WORLD = {"vocabulary": "world", "background": "world"}
TEXT = "A cold with cough and virus. The culture was kept in serum."


@pytest.fixture(autouse=True)
def _no_lucky_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def refused(monkeypatch, tmp_path_factory):
    return refuse_as_windows(monkeypatch, tmp_path_factory.getbasetemp())


def work_in(desk):
    import_documents(desk, [AnnotatedDocument(document := Document(TEXT, "1"))], "a text")
    desk.refresh()
    ranker, (mention, *_) = Ranker(desk), [s.mention for s in desk.document_state(document).states.values()]
    for method in ("learned", "fused", "mrd", "ppr", "aec", "jdi", "embedding"):
        assert ranker.rank([mention], method)
    desk.decide(api.Choice(mention, world.COMMON_COLD))
    assert api.annotate(TEXT, project=desk)
    return ranker


@pytest.mark.parametrize(
    ("open_", "use"),
    [
        (vocabularies.open_vocabulary, lambda v: (v.search("cold"), v.find(TEXT), len(v.graph()))),
        (backgrounds.open_background, lambda b: (b.word_ids(["cold"]).tolist(), b.headings)),
    ],
)
def test_a_store_closes_and_opens_again_if_it_is_used(world_home, open_, use):
    with open_("world") as store:
        before = use(store)
        assert held(world_home)
    store.close()
    assert store.info.name == "world" and held(world_home) == []
    assert use(store) == before


def test_a_closed_vocabulary_never_reads_its_replacement(world_home, tmp_path):
    old = vocabularies.open_vocabulary("world")
    (table := tmp_path / "other.csv").write_text("id,name\nX:1,cold\n")
    vocabularies.import_vocabulary(table, "world", overwrite=True)
    for _ in range(2):
        with pytest.raises(api.DeskError, match="has been replaced"):
            old.search("cold")


def test_a_closed_desk_holds_nothing_though_it_and_its_ranker_are_kept(desk, world_home, tmp_path):
    _ranker = work_in(desk)
    desk.close()
    assert held(world_home, tmp_path) == []


def test_the_last_desk_closes_a_shared_vocabulary(desk, world_home, tmp_path):
    with api.Desk.create(tmp_path / "other.wsd", **WORLD) as other:
        other.vocabulary.close()
    assert held(world_home / "vocabularies")
    desk.close()
    assert held(world_home) == []


def test_moving_lets_go_of_the_old_ones_in_the_evaluating_process_too(desk, world_home, refused):
    _ranker, study = work_in(desk), StudyProcess(desk)
    try:
        study.refresh(StudyOptions(), silent)
        move_project(desk, "starter")
        vocabularies.remove_vocabulary("world", desk)
        backgrounds.remove_background("world", desk)
    finally:
        study.close()
    assert refused == [] and held(world_home / "vocabularies", world_home / "backgrounds") == []


def test_what_a_notebook_used_can_be_replaced_and_removed(world_home, tmp_path, refused):
    assert api.annotate(TEXT, **WORLD) and api.disambiguate(TEXT, **WORLD)
    vocabularies.combine_vocabularies(["world"], "world", overwrite=True)
    assert api.annotate(TEXT, **WORLD)
    backgrounds.build_background(world.write_pubmed_xml(tmp_path / "a.xml", 40), "world", overwrite=True)
    assert api.disambiguate(TEXT, **WORLD)
    backgrounds.remove_background("world")
    vocabularies.remove_vocabulary("world")
    assert refused == [] and held(world_home, tmp_path) == []


def test_commands_leave_nothing_in_the_way(cli, world_home, tmp_path, refused):
    text, project, names = tmp_path / "a.txt", tmp_path / "a.wsd", [f"--{kind}=world" for kind in WORLD]
    text.write_text(TEXT)
    assert cli("import", project, text, *names)[0] == cli("vocabulary", "list")[0] == 0
    assert held(world_home, tmp_path) == []
    assert cli("annotate", text, *names, "--out", tmp_path / "a.jsonl")[0] == 0
    assert [cli(kind, "remove", "world")[0] for kind in WORLD] == [0, 0]
    assert refused == [] and held(world_home, tmp_path) == []


def test_windows_says_what_to_close(desk, refused):
    with pytest.raises(api.DeskError, match=r"Access is denied.*If a program or an open project"):
        vocabularies.remove_vocabulary("world")
    assert desk.vocabulary.senses("cold")


def test_workers_and_prepared_profiles_leave_nothing_in_the_way(cli, world_home, tmp_path, refused):
    (text := tmp_path / "a.txt").write_text(TEXT)
    names = [f"--{kind}=world" for kind in WORLD]
    assert backgrounds.prepare_background("world", "world")
    for workers in (1, 2):
        out = tmp_path / f"{workers}.jsonl"
        assert cli("annotate", text, *names, "--out", out, "--workers", workers)[0] == 0
    assert backgrounds.prepare_background("world", "world")
    assert [cli(kind, "remove", "world")[0] for kind in WORLD] == [0, 0]
    assert refused == [] and held(world_home, tmp_path) == []
    assert list((world_home / "profiles").iterdir()) == []
