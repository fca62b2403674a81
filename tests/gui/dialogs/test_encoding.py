"""An import whose encoding is only a guess asks, and shows how the text will read."""

from wsd_desk.gui.shell import opening
from wsd_desk.records import Document


def test_a_guess_is_shown_and_can_be_put_right(window, in_dialog, press, settle, messages, qtbot, tmp_path):
    (tmp_path / "greek.csv").write_bytes("Title,Abstract\nFever,TNF-α rose.\n".encode("cp1253"))

    def choose(dialog):
        qtbot.waitUntil(lambda: dialog.sample.text().endswith("TNF-á"))
        dialog.box.setFocus()
        press("Ctrl+A", *"cp1253")
        qtbot.waitUntil(lambda: dialog.sample.text().endswith("TNF-α"))
        press("Ctrl+Return")

    in_dialog(choose)
    opening.open_paths(window, [tmp_path / "greek.csv"])
    settle()
    assert window.session.desk.document_state(Document("Fever TNF-α rose.")).document.id == "greek-2"
    assert "Files read as cp1253" in messages[0]
