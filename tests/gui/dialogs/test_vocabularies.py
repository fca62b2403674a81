import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tests import world
from tests.vocabulary.making import built, entry
from wsd_desk.desk.backgrounds import build_background
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.vocabularies import list_vocabularies
from wsd_desk.gui.dialogs.scope import ScopeDialog
from wsd_desk.gui.dialogs.vocabularies import VocabulariesDialog, move_to, show_ambiguity
from wsd_desk.gui.dialogs.vocabulary_add import ImportVocabularyDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.concept_card import ConceptCard
from wsd_desk.records import Concept, Definition


@pytest.fixture
def session(desk, qtbot, messages):
    """With a bare widget for a window, which is all that these dialogs need."""
    import_text(desk, "A cold, then the cold, the cold and a culture.")
    desk.refresh()
    window = QWidget()
    qtbot.addWidget(window)
    return Session(desk, window)


@pytest.fixture
def shown(qtbot, settle):
    def show(dialog):
        dialog.open()
        qtbot.waitUntil(dialog.isActiveWindow)
        settle()
        return dialog

    return show


def test_the_card_links_to_parents_and_keeps_markup_as_text(session):
    card = ConceptCard(session.desk)
    card.show_concept(session.desk.concept(world.COMMON_COLD))
    card.anchorClicked.emit(QUrl("#0"))
    assert card.concept.id == world.DISEASE and "Children" in card.toPlainText()
    card.show_concept(Concept("X", "<b>bold</b>", definitions=(Definition("<img src='x'> & more"),)))
    assert "<b>bold</b>" in card.toPlainText() and "<img src='x'> & more" in card.toPlainText()


def test_highlights_are_chosen_by_group_and_by_term(session, shown, press):
    dialog = shown(ScopeDialog(session))
    dialog.types.setCurrentItem(dialog.types.findItems("Disorders", Qt.MatchFlag.MatchExactly)[0])
    QTest.keyClick(dialog.types, Qt.Key.Key_Space)
    QTest.keyClicks(dialog.ignored, "Colds")
    dialog.accept()
    chosen = session.desk.settings.highlights
    assert (chosen.groups, chosen.types, chosen.ignored) == ({"Disorders"}, set(), {"cold"})
    label = session.desk.undo_label()
    ScopeDialog(session).accept()
    assert (session.desk.settings.highlights, session.desk.undo_label()) == (chosen, label)


def test_a_failed_import_can_be_corrected(session, shown, settle, press, messages, tmp_path):
    made = []
    dialog = shown(ImportVocabularyDialog(session.window, made.append))
    press(*str(tmp_path / "tiny"), "Return")
    settle()
    assert "no such file" in dialog.problem.text() and dialog.isVisible()
    world.write_rrf(tmp_path / "tiny")
    press("Return")
    settle()
    assert made[0].info.name in [each.name for each in list_vocabularies()]


def test_using_another_vocabulary_asks_first(session, shown, settle, in_dialog):
    desk = session.desk
    desk.decide(Choice(desk.lists.term_mentions("cold")[0], (world.COMMON_COLD,)))
    built(entry("X1", "Something else"), name="other")
    dialog = shown(VocabulariesDialog(session))
    assert not dialog.use.isEnabled() and "LicenseAgreement" in dialog.details.toPlainText()
    dialog.remove.click()
    settle()
    assert "This project uses “world”" in dialog.problem.text()
    dialog.reload("other")
    settle()
    for answer, expected in (("reject", "world"), ("accept", "other")):
        in_dialog(lambda preview, answer=answer: getattr(preview, answer)())
        dialog.use.click()
        settle()
        assert desk.settings.vocabulary == expected
    assert "is not in “other”" in next(desk.lists.answered()).flag


def test_ambiguity_is_weighted_by_the_project(session, settle, in_dialog):
    seen = []
    in_dialog(lambda dialog: seen.extend(dialog.mentioned.table.rows[0][::2]))
    show_ambiguity(session)
    settle()
    assert seen == ["cold", 3]


def test_choosing_a_vocabulary_offers_its_background(session, settle, messages, monkeypatch, tmp_path):
    desk = session.desk
    build_background([world.write_pubmed_xml(tmp_path / "few.xml", 90)], "its own", vocabulary="world")
    for vocabulary, agreed, offered, background in (
        ("starter", False, ["starter"], "world"),
        ("world", True, ["its own"], "its own"),
        ("world", True, [], "its own"),
    ):
        messages.clear()
        monkeypatch.setattr(plain, "confirm", lambda _, text, act, yes=agreed: messages.append(text) or yes)
        move_to(session, vocabulary)
        settle()
        assert [re.findall("“(.*?)”", text)[0] for text in messages] == offered
        assert (desk.settings.vocabulary, desk.settings.background) == (vocabulary, background)
