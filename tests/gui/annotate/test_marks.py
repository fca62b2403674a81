"""The text shows what each mention is marked as, and one key confirms what it has shown."""

import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from tests import world
from tests.gui.annotate.test_view import at, on_disk, rank_with
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.highlights import set_highlights
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.widgets.marks import colours_of
from wsd_desk.records import AnnotatedDocument, Document, Ranking

DENSE = "A cough (coryza) and shivering. The cold gave a cough, with rhinovirus in bone."


def labels(window):
    return [each.label for each in window.annotate.text.placed()]


def first_candidate(mention):
    return Ranking({id_: float(not place) for place, id_ in enumerate(mention.candidates)})


@pytest.fixture
def look(settle):
    """Call it to wait until the suggestions have come and are painted."""
    return lambda: (settle(), QApplication.processEvents())


@pytest.fixture
def dense(desk, open_window, monkeypatch, look):
    """Call it with texts for a window in the every-concept scope, which suggests each first candidate."""

    def show(*texts, rank=first_candidate):
        set_highlights(desk, every_concept=True)
        documents = (Document(text, str(number)) for number, text in enumerate(texts, 1))
        import_documents(desk, map(AnnotatedDocument, documents), "texts")
        desk.refresh()
        window = open_window(desk)
        rank_with(window, monkeypatch, rank)
        look()
        return window

    return show


def test_each_outcome_has_its_own_label_and_look(dense, press):
    window = dense(DENSE)
    press("1", "0", "-", "?")
    assert labels(window)[:4] == ["Cough", "None of these", "Not a term", "Unsure"]
    marks = window.annotate.text.marks
    assert [mark.kind for mark in marks[4:]] == ["Disorders", "Living Beings", "Anatomy"]
    assert len({colours_of(mark) for mark in marks}) == len(marks)
    assert marks[0].concepts == marks[4].concepts and (marks[0].suggested, marks[4].suggested) == (
        "",
        world.COUGH,
    )


def test_labels_never_overlap_and_marks_leave_their_brackets_free(dense):
    text = dense("CA (MS) CA, cold/cold (culture). " * 12).annotate.text
    placed = text.placed()
    assert len(placed) == 72 and all(each.label for each in placed)
    boxes = [box for each in placed for box in (*each.boxes, each.label_box)]
    assert not any(a.intersects(b) for a in boxes for b in boxes if a is not b)
    (opening,), (closing,) = text.boxes((3, 4)), text.boxes((6, 7))
    bracket = text.fontMetrics().horizontalAdvance("(")
    assert (
        opening.left() + bracket <= placed[1].boxes[0].left() < placed[1].boxes[0].right() <= closing.left()
    )


def test_hovering_shows_the_card_as_text(dense):
    window = dense(DENSE)
    desk, text = window.session.desk, window.annotate.text
    desk.decide(Choice(window.annotate.mention, desk.define_concept("<b>Odd</b>", "Made <i>up</i>.").id))
    window.annotate.reload()
    point = text.placed()[0].label_box.center().toPoint()
    QApplication.sendEvent(text.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, text.mapToGlobal(point)))
    assert "&lt;b&gt;Odd" in QToolTip.text() and "Made &lt;i&gt;up" in QToolTip.text()
    QToolTip.hideText()


def test_one_key_confirms_a_document_and_one_undo_reopens_it(dense, press, look):
    window = dense(DENSE, "The valve was seen.")
    shown = {mark.mention.start: mark.concepts for mark in window.annotate.text.marks}
    press("Ctrl+Return")
    assert {start: decision.concepts for (_, start), decision in on_disk(window).items()} == shown
    assert (at(window), window.bottom.hints.remark) == (("2", 4), "Confirmed 7 mentions.")
    look()
    assert [window.sidebar.documents.describe(row, 0).endswith("finished") for row in (0, 1)] == [True, False]
    press("Ctrl+Z")
    assert (on_disk(window), at(window)[0]) == ({}, "1")


def test_confirming_says_what_it_left_open_and_goes_there(desk, dense, press, look, monkeypatch):
    def rank(mention):
        return (
            Ranking(dict.fromkeys(mention.candidates, 0.5))
            if mention.term == "cold"
            else first_candidate(mention)
        )

    monkeypatch.setattr(desk, "is_blind", lambda mention: mention.term == "bone")
    window = dense(DENSE + " Qqqq.", rank=rank)
    desk.add_mention(window.annotate.mention.document, (len(DENSE) + 1, len(DENSE) + 5))
    window.annotate.reload()
    look()
    assert [labels(window)[place] for place in (3, 6, 7)] == ["tie", "blind", "no candidate"]
    press("Ctrl+Return")
    said = "Confirmed 5 mentions. Left open: 1 tied, 1 served blind, 1 with no candidate."
    assert (window.bottom.hints.remark, window.annotate.mention.text) == (said, "cold")
    press(";", ";")
    assert "Press / to search" in window.annotate.grid.placeholder and not window.annotate.senses


@pytest.mark.parametrize("elsewhere", [False, True])
def test_mentions_that_become_blind_lose_their_suggestions(desk, dense, press, look, elsewhere):
    window = dense(DENSE)
    assert "Bone" in labels(window)
    if elsewhere:
        with Desk.open(desk.path, "another") as other:
            other.configure(blind_share=1)
        desk.follow()
    else:
        desk.configure(blind_share=1)
    look()
    assert set(labels(window)) == {"blind"}
    press("Ctrl+Return")
    assert not on_disk(window)


def test_marks_that_were_never_on_screen_are_not_confirmed(dense, press, look):
    window = dense("A cough. " + "Then nothing happened for a while. " * 200 + "A valve.")
    press("Ctrl+Return")
    assert (list(on_disk(window)), window.annotate.mention.text) == ([("1", 2)], "valve")
    assert window.bottom.hints.remark.endswith("Left open: 1 not yet shown.")
    press("Ctrl+Return")
    assert len(on_disk(window)) == 2


def test_a_second_press_does_not_confirm_the_next_document_unread(dense, press, look, monkeypatch):
    window = dense(DENSE, "The valve was seen.")
    press("Ctrl+Return")
    look()
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    window.annotate._surprised_at = -1e9  # so that only the age of the labels counts
    press("Ctrl+Return")
    assert {id_ for id_, _ in on_disk(window)} == {"1"} and "only just" in window.bottom.hints.remark


def test_nothing_is_confirmed_before_the_suggestions_come_or_while_they_are_hidden(
    dense, press, look, monkeypatch
):
    window, release = dense(DENSE), threading.Event()
    rank_with(window, monkeypatch, lambda mention: release.wait() and first_candidate(mention))
    press("Ctrl+Return")
    release.set()
    look()
    press("Ctrl+Shift+K", "Ctrl+Return")
    assert on_disk(window) == {} and not any(labels(window))


def test_confirming_overwrites_no_decision_that_was_not_seen(dense, press):
    window = dense(DENSE)
    with Desk.open(window.session.desk.path, "curator-a") as other:
        other.decide(Choice(window.annotate.text.marks[2].mention, outcome="none"))
    press("Ctrl+Return")
    assert [decision.outcome for decision in on_disk(window).values()] == ["none"]


def test_a_correction_changes_the_terms_other_labels_and_draws_the_eye(dense, press, look, desk):
    def rank(mention):
        chosen = [label.concepts[0] for label in desk.lists.labels(mention.term)] or mention.candidates
        return Ranking({id_: float(id_ == chosen[0]) for id_ in mention.candidates})

    window = dense(
        "A cold, a valve, and much later a cough, a bone, some myelin and again a cold.", rank=rank
    )
    first, second = (each.concept.name for each in window.annotate.senses[:2])
    assert labels(window)[-1] == first
    press("2")
    look()
    assert (window.annotate.text.marks[0].label, labels(window)[-1]) == (second, f"? {second}")
    press(";")
    assert at(window)[1] == window.annotate.text.marks[-1].mention.start


def test_a_blind_mention_shows_no_suggestion_colour_or_origin(window, look):
    window.session.desk.configure(blind_share=1)
    look()
    assert labels(window) == ["blind", "blind"]
    assert not any(mark.concepts or mark.kind for mark in window.annotate.text.marks)
    assert not any(each.provenance for each in window.annotate.senses)


def test_the_list_gathers_like_annotations_and_leads_to_each(dense, press):
    window = dense(DENSE)
    press("Ctrl+Shift+L")
    rows = window.annotate.pane.annotations
    texts = [rows.describe(row, 0) for row in range(len(rows.rows))]
    assert texts[:4] == [
        "Anatomy",
        f"bone ×1, suggested: Bone {world.BONE}",
        "Disorders",
        f"cough ×2, suggested: Cough {world.COUGH}",
    ]
    places = []
    for _ in range(2):
        QTest.mouseClick(
            rows.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, rows.rowViewportPosition(3) + 5)
        )
        places.append(at(window)[1])
    assert places == [DENSE.rindex("cough"), DENSE.index("cough")]
    press("0")
    assert list(on_disk(window)) == [("1", 2)]


def test_an_entity_type_is_set_by_key_and_colours_the_mark(window, press, in_dialog):
    in_dialog(lambda dialog: (QTest.keyClicks(dialog.focusWidget(), "Illness"), dialog.accept()))
    press("@")
    assert window.annotate.text.marks[0].kind == "Illness" == window.annotate.mention.entity_type
    assert window.annotate.candidates.state.text().startswith("Illness · open")


def test_an_added_mention_becomes_a_term_that_is_found_everywhere(desk, open_window, press, settle):
    texts = "Zorbs are cold.", "More zorbs here."
    import_documents(desk, (AnnotatedDocument(Document(text, text[0])) for text in texts), "texts")
    desk.refresh()
    window = open_window(desk)
    press("Ctrl+T", "Home", *["Shift+Right"] * 5, "Ctrl+T", "*")
    settle()
    assert [mention.document.id for mention in desk.lists.term_mentions(desk.term("zorbs"))] == ["Z", "M"]
    assert window.annotate.mention.text == "Zorbs" and "1 added term" in window.top.scope.toolTip()


@pytest.mark.parametrize("key", ["1", "Shift+Del"])
def test_mending_the_last_mark_stays_in_a_document_that_is_not_finished(dense, press, key):
    window = dense(DENSE, "The valve was seen.")
    press(",", key)
    assert at(window) == ("1", 2)
    press(",", "Space")
    assert at(window) == ("2", 4)


def test_a_document_without_marks_can_be_finished(dense, press):
    window = dense("Nothing at all.", DENSE)
    press("PgUp", "Ctrl+Return")
    assert [row.finished for row in window.session.desk.lists.documents()] == [True, False]
    assert at(window) == ("2", 2)


def test_a_near_match_that_becomes_a_sense_says_its_new_digit(dense, press):
    window = dense("A cold and a cold.")
    desk = window.session.desk
    window.annotate.go_to(desk.add_mention(window.annotate.mention.document, (0, 6)).key)
    other = window.annotate.senses[1]
    assert other.origin == "near match"
    press("2")
    assert window.bottom.hints.remark == f"{other.concept.name} is now sense 1 of “A cold”."


def test_the_marks_on_screen_follow_what_finished_documents_teach(dense, press, look, desk):
    texts = [f"Case {number}: a cough, a valve and shivering, and then a cough." for number in range(8)]
    window = dense(*texts)
    for row in desk.lists.documents()[1:]:
        for mention in desk.mentions(row.hash):
            if mention.term == "valve":
                desk.remove_mention(mention)
            else:
                desk.decide(Choice(mention, mention.candidates[0]))
    assert "valve" in [mark.mention.text for mark in window.annotate.text.marks]
    window.refresher.refresh()
    look()
    look()
    assert [mark.mention.text for mark in window.annotate.text.marks] == ["cough", "shivering", "cough"]


def test_no_document_is_called_free_of_doubt_before_its_suggestions_come(dense, press, look, monkeypatch):
    window, release = dense(DENSE), threading.Event()
    rank_with(window, monkeypatch, lambda mention: release.wait() and first_candidate(mention))
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    press(";")
    early = window.bottom.hints.remark
    press("1")  # it was meant for the mention in doubt
    release.set()
    look()
    assert "still being worked out" in early and on_disk(window) == {}
    press(";")
    assert window.bottom.hints.remark == "No suggestion in this document is in doubt."


@pytest.mark.parametrize("before", [(), ("!",), ("1", "Backspace")])
def test_a_resized_mention_does_not_keep_the_near_matches_of_its_old_words(dense, press, look, before):
    window = dense("Cold qqqq, and a valve.")
    exact = window.annotate.state.mention.candidates
    assert len(window.annotate.senses) > len(exact)
    press(*before, "]")
    assert (window.annotate.mention.text, window.annotate.state.mention.candidates) == ("Cold qqqq", exact)
