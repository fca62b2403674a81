"""The dialogs that split and merge."""

import pytest
from PySide6.QtWidgets import QFileDialog

from tests import world
from wsd_desk.desk import splitting
from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.gui.dialogs import teams


def test_a_refused_split_keeps_the_choices(session, settle, messages, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "file").touch()
    dialog = teams.SplitDialog(session)
    dialog.show()
    dialog.curators.setPlainText("curator-b\ncurator-c")
    dialog.folder.setText(str(tmp_path / "taken"))
    dialog.ok.click()
    settle()
    assert dialog.isVisible() and "taken" in dialog.problem.text() and messages == []
    dialog.folder.setText(str(tmp_path / "parts"))
    dialog.ok.click()
    settle()
    assert not dialog.isVisible() and len(list((tmp_path / "parts").glob("*.wsd"))) == 2


@pytest.mark.parametrize("agreed", [True, False])
def test_a_merge_reports_what_is_not_gold(window, session, settle, messages, monkeypatch, tmp_path, agreed):
    parts = splitting.split(session.desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1)
    for part, concept in zip(parts, (world.COMMON_COLD, world.COLD_TEMPERATURE), strict=True):
        with Desk.open(part.path) as own:
            own.decide(Choice(session.mention, (world.COMMON_COLD if agreed else concept,)))
            if part is parts[0]:
                own.decide(Choice(own.mentions(session.mention.document)[1], outcome="none"))
                own.set_guideline("cold", "A virus means the illness.")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(part.path) for part in parts], ""))
    teams.merge_projects(session)
    settle()
    assert "Merged 3 decisions" in messages[-1] and "The guideline for “cold”" in messages[-1]
    shown = [
        chip.text() for status, chip in window.bottom.chips.items() if chip.isVisible() and status != "open"
    ]
    assert shown == (["1 waiting"] if agreed else ["1 waiting", "1 disputed"])


def test_a_folder_in_use_is_refused_without_an_offer_to_overwrite(session, settle, tmp_path):
    dialog = teams.SplitDialog(session)
    dialog.curators.setPlainText("curator-b")
    dialog.folder.setText(str(tmp_path))
    dialog.accept()
    settle()
    assert dialog.problem.text().endswith("Name a new folder.")
