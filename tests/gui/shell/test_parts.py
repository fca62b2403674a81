"""A curator has only a part and a bare install."""

import pytest

from tests.desk.helpers import CHILL, add, decide
from wsd_desk.desk import Desk, teams
from wsd_desk.desk.highlights import add_term
from wsd_desk.desk.splitting import split
from wsd_desk.gui.dialogs import guidelines as editing
from wsd_desk.gui.shell import opening, projects


@pytest.fixture
def part(desk, tmp_path):
    add(desk, [0])
    desk.configure(columns=(), suggestion="mrd")
    desk.set_guideline("", "Read it <b>all</b>.\nThen decide.")
    return split(desk, ["curator-b"], tmp_path / "parts")[0].path


@pytest.fixture
def open_bare(open_window, monkeypatch, tmp_path):
    def show(path):
        monkeypatch.setenv("WSD_DESK_HOME", str(tmp_path / "bare"))
        return open_window(Desk.open(path))

    return show


def marked_lines(panel):
    document = panel.text.document()
    blocks = map(document.findBlockByNumber, range(document.blockCount()))
    return [block.text() for block in blocks if block.blockFormat().background().style().value]


def test_a_part_opens_calmly_on_its_guidelines_and_says_when_it_is_done(
    part, open_bare, press, settle, qtbot
):
    window = open_bare(part)
    assert window.banner.isHidden() and window.top.vocabulary.isHidden() and window.done.isHidden()
    assert window.guidelines.isVisible() and "Read it <b>all</b>." in window.guidelines.text.toPlainText()
    press("1", "?", "1")
    qtbot.waitUntil(window.done.isVisible)
    assert f"(1 as unsure). Send {part.name} back" in window.done.text.text()
    assert window.bottom.counts.text() == "3 of 3 answered"
    press("Ctrl+Shift+G")
    assert window.guidelines.isHidden() and window.sidebar.isVisible()
    window.close()
    assert open_bare(part).guidelines.isHidden()


def test_an_update_that_is_opened_says_what_changed_and_marks_it(
    desk, part, open_bare, press, settle, messages
):
    desk.set_guideline("", "Read it <b>all</b>.\nThen decide, slowly.")
    add_term(desk, "room", CHILL)
    written = teams.write_update(desk, part.with_name("renamed.dat"))
    window = open_bare(part)
    press("Ctrl+Shift+G")
    opening.open_paths(window, [written.path])
    settle()
    assert "1 new mention" in messages[-1] and "room" in [
        m.text for m in window.session.desk.lists.ordered(None, 9)
    ]
    assert window.guidelines.isVisible() and marked_lines(window.guidelines) == ["Then decide, slowly."]


def test_the_lead_writes_long_guidelines_and_an_update(
    desk, part, open_window, in_dialog, settle, monkeypatch, messages
):
    window, file = open_window(desk), part.with_name("rules.txt")
    assert window.guidelines.isHidden() and "new" in window.top.guidelines.text()
    file.write_bytes("Naïve rule.\r\nSecond rule.\r\n".encode("utf-16"))
    monkeypatch.setattr(editing, "choose_file", lambda *_: file)
    in_dialog(lambda dialog: (dialog.read_file(), dialog.accept()))
    window.menus.named("Edit the Guidelines…").trigger()
    assert desk.lists.guidelines() == {("", ""): "Naïve rule.\nSecond rule."}
    in_dialog(lambda dialog: dialog.accept())
    window.menus.named("Write an Update for the Parts…").trigger()
    settle()
    assert "Send it to curator-b" in messages[-1] and len(list(desk.path.parent.glob("*.wsdu"))) == 1


def test_a_merge_offers_to_merge_like_concepts(desk, tmp_path, open_window, in_dialog, settle, qtbot):
    add(desk, [0])
    parts = split(desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1, blind_share=1)
    for each in parts:
        with Desk.open(each.path) as own:
            decide(own, [own.define_concept("Cold room").id])
    window = open_window(desk)
    in_dialog(lambda dialog: dialog.accept())
    projects.merge(window.session, [each.path for each in parts])
    qtbot.waitUntil(lambda: "ended 1 dispute" in window.bottom.hints.remark, timeout=20_000)
    assert desk.lists.tally("cold") == {"gold": 1, "open": 1}


def test_the_team_menu_is_the_leads(part, desk, open_window, open_bare, settle):
    lead = open_window(desk)
    lead.menus.named("Who Is Where").trigger()
    settle()
    assert lead.review.curators.isVisible() and lead.review.curators.table.table.rows[0][0] == "curator-b"
    window = open_bare(part)
    window.show_view("Review")
    assert window.menus.named("Merge Projects…").isEnabled()
    assert not window.menus.named("Reassign Unfinished Work…").isEnabled()


def test_a_sense_that_a_part_lacks_is_unsure_rather_than_none(part, open_bare, settle):
    window = open_bare(part)
    added = window.session.desk.add_mention(window.annotate.mention.document, (0, 3))
    window.annotate.go_to(added.key)
    settle()
    assert not window.annotate.senses and "or ? if the sense is missing" in window.annotate.grid.placeholder
