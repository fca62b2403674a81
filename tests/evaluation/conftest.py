import pytest

from tests import world
from wsd_desk.desk.importing import import_files


@pytest.fixture
def gold_desk(desk, tmp_path):
    """A project with the invented world's 90 gold mentions, and two quick columns."""
    import_files(desk, [world.write_msh_wsd(tmp_path / "msh")], as_gold=True)
    desk.configure(columns=("mrd", "jdi"))
    desk.refresh()
    return desk
