"""Help opens the manual, and the demo says what to try."""

import re
import zipfile

import pytest
from hatchling.build import build_wheel
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication, QTextCursor
from PySide6.QtTest import QTest

from wsd_desk.desk import Desk
from wsd_desk.desk.projects import demo
from wsd_desk.gui.dialogs.manual import FIRST_PAGE, ManualWindow, pages
from wsd_desk.paths import MANUAL

LEFT = Qt.MouseButton.LeftButton
DOCS = MANUAL / "docs"


@pytest.fixture
def manual(qtbot):
    qtbot.addWidget(made := ManualWindow(None))
    made.show()
    return made


def click_link(page, text):
    page.moveCursor(QTextCursor.MoveOperation.Start)
    assert page.find(text)
    cursor = page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect().center())


def test_links_lead_to_pages_and_headings_and_back(manual):
    click_link(manual.page, "a team")
    assert manual.contents.currentItem().text() == "A corpus with a team"
    QTest.mouseClick(manual.back, LEFT)
    assert manual.page.source().fileName() == FIRST_PAGE.name
    manual.page.open_page(DOCS / "window.md")
    click_link(manual.page, "Confirm the document")
    assert manual.page.cursorForPosition(QPoint(30, 8)).block().text() == "Confirming a document"


def test_text_follows_a_picture_and_a_link_finds_a_heading_below_one(manual, qtbot):
    manual.page.open_page(DOCS / "window.md")
    click_link(manual.page, "Evaluate")
    heading = manual.page.cursorForPosition(QPoint(30, 8)).block()
    for width in (manual.width(), 520):
        manual.resize(width, 600)
        qtbot.wait(10)
        place = manual.page.document().documentLayout().blockBoundingRect
        picture = heading.next()
        assert heading.text() == "The Evaluate view" and place(picture).height() > 100
        assert 0 <= place(picture.next()).top() - place(picture).bottom() < 30


def test_only_a_link_to_the_web_leaves_the_program(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    text, link = re.search(r"\[([^\]\n]+)\]\((https:[^)]+)\)", pages()[DOCS / "vocabularies.md"]).groups()
    manual.page.open_page(DOCS / "vocabularies.md")
    click_link(manual.page, text)
    assert opened == [link] and manual.page.source().fileName() == "vocabularies.md"


def test_every_page_is_listed_and_shown_whole_with_pictures_that_fit(manual):
    assert set(DOCS.glob("*.md")) <= pages().keys()
    document = manual.page.document()
    for path, text in pages().items():
        manual.page.open_page(path)
        written = re.findall(r"[a-z]{4,}", re.sub(r"(!\[.*?)?\]\(.*?\)|```\w+", " ", text))
        assert set(written) - set(re.findall(r"[a-z]{4,}", document.toPlainText())) == set(), path.name
        for name in re.findall(r"!\[.*?\]\((.*?)\)", text):
            picture = document.resource(document.ResourceType.ImageResource, name)
            assert 500 < picture.width() < manual.page.viewport().width()


def test_a_search_keeps_the_pages_that_have_the_words(manual):
    QTest.keyClicks(manual.search, "azerty")
    kept = [path.name for row, path in enumerate(pages()) if not manual.contents.isRowHidden(row)]
    assert "window.md" in kept and FIRST_PAGE.name not in kept
    assert manual.page.textCursor().selectedText() == "AZERTY"


def test_the_wheel_has_all_that_the_manual_links_to(tmp_path, monkeypatch):
    monkeypatch.chdir(MANUAL)
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        packed = set(wheel.namelist())
    links = ((path, re.findall(r"\]\((?!https?:)([^)#]+)", text)) for path, text in pages().items())
    needed = {(path.parent / link).resolve() for path, found in links for link in (path.name, *found)}
    assert {f"wsd_desk/manual/{path.relative_to(MANUAL.resolve()).as_posix()}" for path in needed} <= packed


def test_the_demo_says_what_to_try_and_leads_to_the_manual(open_window, press, qtbot):
    window = open_window(Desk.open(demo(), "curator-a"))
    assert window.tips.isVisible() and "press Enter" in window.tips.text.text()
    press("Return")
    qtbot.waitUntil(lambda: "Undo takes it back" in window.tips.text.text())
    window.show_view("Term")
    assert "confirm the page" in window.tips.text.text()
    for _ in range(2):
        QTest.mouseClick(window.tips.commands.buttons["Manual"], LEFT)
    assert [each.isVisible() for each in window.findChildren(ManualWindow)] == [True]
    QTest.mouseClick(window.tips.dismiss, LEFT)
    assert window.tips.isHidden()


def test_the_tutorial_s_keys_make_gold_of_its_sample(open_window, press, settle, tmp_path):
    desk = Desk.create(tmp_path / "first.wsd", "curator-a")
    window = open_window(desk)
    QGuiApplication.clipboard().setText((DOCS / "sample.csv").read_text("utf-8"))
    for key in ("Ctrl+V", "Return", "Ctrl+Return", "2"):
        press(key)
        settle()
    assert window.annotate.mention.document.id == "sample-2"
    assert [desk.concept_name(*answer.decision.concepts) for answer in desk.gold()] == [
        *("Cold Temperature", "Cold Temperature", "Body Weight", "Cold Temperature", "Common Cold")
    ]


def test_a_project_has_no_tips(window):
    assert window.tips.isHidden()
