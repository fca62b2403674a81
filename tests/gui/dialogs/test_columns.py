"""The dialogs for columns, imported predictions and the papers' tables."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.columns import describe
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.predictions import systems
from wsd_desk.gui.dialogs.columns import ColumnsDialog
from wsd_desk.gui.dialogs.papers import PapersDialog
from wsd_desk.gui.dialogs.predictions import import_predictions
from wsd_desk.gui.widgets.settings_form import SettingsForm
from wsd_desk.methods import registry
from wsd_desk.project.entries import Slot


@pytest.fixture
def shown(qtbot):
    def show(dialog):
        with qtbot.waitActive(dialog):
            dialog.open()
            dialog.activateWindow()
        qtbot.waitUntil(lambda: dialog.isAncestorOf(QApplication.focusWidget()))
        return dialog

    return show


def type_into(dialog, name, text):
    editor = dialog.form.findChild(QWidget, name)
    editor.setFocus()
    editor.selectAll()
    QTest.keyClicks(editor, text)


def test_a_method_is_added_twice_and_ordered(qtbot, session, shown, press, settle):
    session.desk.configure(columns=("mrd", "ppr", "jdi"))
    dialog = shown(ColumnsDialog(session))
    next(action for action in dialog.add_menu.actions() if action.text().startswith("ppr")).trigger()
    press("Return")
    assert "twice with the same settings" in dialog.problem.text()
    type_into(dialog, "damping", "2")
    press("Return")
    assert dialog.isVisible() and "damping must be a number from" in dialog.problem.text()
    type_into(dialog, "damping", "0.5")
    dialog.list.setFocus()
    for key, first in (("Home", "mrd"), ("Alt+R", "ppr"), ("Alt+D", "jdi")):
        press(key)
        qtbot.waitUntil(lambda first=first: dialog.specs()[0] == first)
    press("Return")
    settle()
    assert not dialog.isVisible()
    with Desk.open(session.desk.path) as again:
        assert again.settings.columns == ("jdi", "ppr", "ppr:damping=0.5")


def test_cancel_changes_nothing_and_a_missing_plug_in_can_stay(qtbot, session, shown, press):
    with session.desk.action("add a plug-in elsewhere") as writer:
        writer.set(Slot("setting", "columns"), ["elsewhere", "mrd"])
    dialog = shown(ColumnsDialog(session))
    dialog.apply_button.click()
    assert dialog.isVisible() and not dialog.problem.text()
    press("Alt+R")
    qtbot.waitUntil(lambda: dialog.specs() == ["mrd"])
    press("Escape")
    assert session.desk.settings.columns == ("elsewhere", "mrd")


@pytest.mark.parametrize("spec", [*registry.names(), "ppr:without=RO+SIB:solver=push", "svm:refit=no:c=0.5"])
def test_a_form_gives_back_its_spec(qtbot, spec):
    method = describe(spec)
    form = SettingsForm(method.settings, method.texts)
    qtbot.addWidget(form)
    assert method.spec(form.texts()) == spec
    assert form.values() == vars(registry.settings_of(spec))


def test_predictions_become_a_column_in_one_undo(
    session, settle, in_dialog, press, messages, monkeypatch, tmp_path
):
    path = tmp_path / "meta map.csv"
    path.write_text(f"document,start,end,concept\n101,2,6,{world.COMMON_COLD}\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    before = session.desk.settings.columns
    in_dialog(lambda _: press("Return"))
    import_predictions(session)
    settle()
    assert messages == ["Imported 1 prediction as the method predictions:system=meta-map."]
    assert (
        session.ranker.rank([session.mention], session.desk.settings.columns[-1])[0].winner
        == world.COMMON_COLD
    )
    press("Ctrl+Z")
    settle()
    assert (session.desk.settings.columns, systems(session.desk)) == (before, {})


def test_a_papers_tables_are_shown_and_saved(session, shown, press, settle, monkeypatch, tmp_path):
    dialog = shown(PapersDialog(session))
    press("Return")
    settle()
    assert "no gold" in dialog.problem.text()
    import_files(session.desk, [world.write_msh_wsd(tmp_path / "gold")], as_gold=True)
    press("Return")
    settle()
    assert "Table 4: accuracy per word" in dialog.text.toPlainText()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    QTest.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
    settle()
    assert len(list(tmp_path.glob("table-?.csv"))) == 4
