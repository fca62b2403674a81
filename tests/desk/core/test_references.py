import pytest

from tests.desk.helpers import another, mention, texts
from tests.world import COLD_TEMPERATURE, COMMON_COLD
from wsd_desk.desk import Choice, Desk, Ranker
from wsd_desk.errors import DeskError


@pytest.fixture(params=[COMMON_COLD, COLD_TEMPERATURE])
def habit(request, desk):
    """Makes `other.wsd`, in which "cold" always has one sense, and gives that sense."""
    with another(desk, "other.wsd", "b") as other:
        documents = texts(other, *(f"The cold was noted on day {n}." for n in range(30)))
        other.decide([Choice(mention(other, each, "cold"), request.param) for each in documents])
    return request.param


def test_another_projects_gold_sways_the_suggestion_at_once(desk, habit, cli):
    ranker, other = Ranker(desk), desk.path.with_name("other.wsd")
    *_, text = texts(desk, *(f"Filler {n}." for n in range(30)), "The cold was noted.")
    cold = mention(desk, text, "cold")
    before, saved = ranker.rank([cold])[0].scores[habit], other.read_bytes()
    assert cli("project", "set", desk.path, "--reference", other)[0] == 0
    desk.follow()
    after = ranker.rank([cold])[0]
    assert (after.winner, desk.settings.references) == (habit, ("other.wsd",))
    assert after.scores[habit] > before
    assert other.read_bytes() == saved
    assert cli("project", "set", desk.path, "--reference", "")[0] == 0
    desk.follow()
    assert ranker.rank([cold])[0].scores[habit] == pytest.approx(before)


def test_a_missing_reference_is_named_and_blocks_nothing(desk, habit):
    desk.set_references(other := desk.path.with_name("other.wsd"))
    (text,) = texts(desk, "The cold air.")
    other.unlink()
    with Desk.open(desk.path) as again:
        assert "other.wsd is missing" in again.warnings()[0]
        assert Ranker(again).rank([mention(again, text, "cold")])[0].scores


def test_only_another_project_can_be_a_reference(desk, tmp_path):
    (tmp_path / "notes.txt").write_text("No project.")
    for path in desk.path, tmp_path / "notes.txt", tmp_path / "absent.wsd":
        with pytest.raises(DeskError, match=path.name):
            desk.set_references(path)
