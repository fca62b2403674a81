import pytest

from tests import world
from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.methods.knowledge import Knowledge


@pytest.fixture(scope="session")
def world_gold(tmp_path_factory):
    return world.write_msh_wsd(tmp_path_factory.mktemp("gold"))


@pytest.fixture(scope="session")
def answers(world_gold):
    return [answer for read in formats.read(world_gold, formats.Report()) for answer in read.answers]


@pytest.fixture(scope="session")
def world_parts(_world_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSD_DESK_HOME", str(_world_home))
        return open_vocabulary("world"), open_background("world")


@pytest.fixture
def knowledge(world_parts):
    return Knowledge(*world_parts)


@pytest.fixture
def gold_desk(desk, world_gold):
    import_files(desk, [world_gold], as_gold=True)
    desk.refresh()
    return desk


@pytest.fixture
def starter():
    return Knowledge(open_vocabulary(), open_background())
