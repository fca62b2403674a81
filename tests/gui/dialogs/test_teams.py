"""The dialogs that hand work out and merge it, and the page of curators."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests import world
from wsd_desk.desk import merging, splitting
from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.gui.dialogs import teams
from wsd_desk.gui.review.curators import Curators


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


def test_the_curators_page_counts_and_leads_to_reassigning_and_renaming(
    session, settle, messages, in_dialog, qtbot, tmp_path
):
    splitting.split(session.desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1, blind_share=1)
    qtbot.addWidget(page := Curators(session))
    page.show()
    settle()

    def waiting():
        return {row[0]: row[3] for row in page.table.table.rows}

    def reassign(dialog):
        assert dialog.old.currentText() == "curator-c"
        dialog.curators.setPlainText("curator-d")
        dialog.ok.click()

    def rename(dialog):
        QTest.keyClicks(dialog.new, "curator-b")
        dialog.ok.click()
        assert "join them" in dialog.problem.text()
        dialog.join.click()
        dialog.ok.click()

    total = session.desk.lists.tally().total()
    assert waiting() == {"curator-b": total, "curator-c": total}
    page.table.go_to(1)
    for act, title in ((reassign, "Reassign…"), (rename, "Rename or Join…")):
        in_dialog(act)
        page.buttons[title].click()
        settle()
    assert waiting() == {"curator-b": total, "curator-d": total} and "for curator-d" in messages[-1]
    page.alias = str.upper
    page.refresh()
    assert list(waiting()) == ["CURATOR-B", "CURATOR-D"]


def test_gold_goes_out_again_and_its_disputes_for_an_opinion(session, settle, messages):
    desk, mention = session.desk, session.mention
    desk.decide(Choice(mention, (world.COMMON_COLD,)))
    for kind, curator in ((teams.ReannotateDialog, "curator-b"), (teams.SecondOpinionDialog, "curator-c")):
        dialog = kind(session)
        dialog.curators.setPlainText(curator)
        folder = dialog.folder.path
        dialog.accept()
        settle()
        assert f"1 mention in 1 document, for {curator}" in messages[-1]
        (path,) = folder.iterdir()
        with Desk.open(path) as own:
            own.decide(Choice(mention, (world.COLD_TEMPERATURE,)))
        merging.merge(desk, path)
    assert len(desk.mention_state(mention).answers) == 3
