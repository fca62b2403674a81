"""The id scheme and the source of entity types can be chosen."""

import pytest

from tests import world
from tests.desk.exporting.test_publisher import CALCIUM, CANCER, CDR, COLD, COUGH, at, exported, mesh
from tests.desk.helpers import another
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_files, import_text


@pytest.fixture
def mixed(desk):
    """It has imported MeSH ids, a mention without a concept, and a local concept."""
    import_text(desk, CDR, as_gold=True)
    desk.decide(Choice(at(desk, CANCER), (desk.define_concept("Blight").id,)))
    return desk


@pytest.mark.parametrize("name", ["pubtator", "jsonl", "xmi"])
def test_ids_in_another_scheme_come_back_as_the_same_concepts(mixed, name):
    for ids, expected in (("cui", world.COUGH), ("MeSH", f"MESH:{mesh(world.COUGH)}")):
        found, result = exported(mixed, name, ids=ids)
        assert found[1:3] == [(COUGH, "Disease", expected), (COLD, "Disease", "-1")]
        assert (
            result.card["remarks"][
                f"Mentions whose concept has no {ids.upper()} id, written with the vocabulary's"
            ]
            == 1
        )
    with another(mixed, "again.wsd", "curator-b") as again:
        import_files(again, result.path, as_gold=True)
        assert [a.decision.meaning for a in again.gold()] == [a.decision.meaning for a in mixed.gold()]


@pytest.mark.parametrize(
    ("source", "kind"), [("corpus", "Chemical"), ("group", "Chemicals & Drugs"), ("tui", "T196")]
)
def test_entity_types_come_from_where_is_chosen(mixed, source, kind):
    found, result = exported(mixed, entity_types=source)
    assert found[0] == (CALCIUM, kind, mesh(world.CALCIUM))
    assert (found[2][1], result.card["entity_types"]) == (
        "Disease" if source == "corpus" else "Concept",
        source,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ids", "snomed"], "Choose from corpus, MESH, cui"),
        (["--ids", "mesh", "--cuis"], "choose one"),
        (["--entity-types", "colour"], "Choose from corpus, group"),
        (["--ids", "mesh", "--format", "msh-wsd"], "vocabulary's own ids"),
    ],
)
def test_a_scheme_that_cannot_be_had_is_refused(mixed, cli, tmp_path, options, message):
    code, _, error = cli("export", mixed.path, tmp_path / "out", *options)
    assert (code, message in error, (tmp_path / "out").exists()) == (1, True, False)


def test_annotate_writes_conll_in_the_chosen_scheme(desk, cli, tmp_path):
    (tmp_path / "new.txt").write_text("A cough.")
    options = "--project", desk.path, "--ids", "mesh", "--entity-types", "group"
    assert cli("annotate", tmp_path / "new.txt", "--out", tmp_path / "out.conll", *options)[0] == 0
    assert f"cough\t2\t7\tMESH:{mesh(world.COUGH)}\tB-Disorders\n" in (tmp_path / "out.conll").read_text()
