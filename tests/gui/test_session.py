"""The session's signals follow the desk's change feed, whoever wrote."""

import threading

from tests import world
from wsd_desk.desk.desk import Choice, Desk, Topic
from wsd_desk.desk.projects import ProjectLost
from wsd_desk.errors import DeskError


def heard_from(session):
    heard = []
    for name in ("decisions", "documents", "settings"):
        getattr(session, f"{name}_changed").connect(lambda name=name: heard.append(name))
    return heard


def test_a_write_on_any_thread_is_announced_once_on_the_gui_thread(session, settle):
    heard, changes, mention = heard_from(session), [], session.mention
    session.changed.connect(lambda change: changes.append((change, threading.current_thread())))

    def write():
        session.desk.decide(Choice(mention, (world.COMMON_COLD,)))
        session.desk.note(mention, "clear")

    writer = threading.Thread(target=write)
    writer.start()
    writer.join()
    assert heard == []
    settle()
    [(change, thread)] = changes
    assert heard == ["decisions"] and thread is threading.main_thread()
    assert (change.topics, change.mentions, change.external) == ({Topic.DECISIONS}, (mention.key,), False)


def test_the_window_sees_another_programs_decisions_and_settings_unasked(qtbot, window, session):
    mention = session.mention
    with Desk.open(session.desk.path, "curator-b") as other:
        other.decide(Choice(mention, (world.COMMON_COLD,)))
        other.configure(blind_share=0.5)
    qtbot.waitUntil(lambda: window.bottom.counts.text().startswith("1 of"), timeout=20_000)
    assert window.annotate.document_state.states[mention.spans].status == "gold"
    assert window.top.blind.text() == "Blind: 50%"


def test_a_saved_decision_is_not_reported_as_unsaved(window, session, settle, messages, monkeypatch):
    def fail(*_):
        raise DeskError("The disk is full.")

    mention = session.mention
    with monkeypatch.context() as patch:
        patch.setattr(session.desk.index, "update", fail)
        assert session.change(lambda: session.desk.decide(Choice(mention, (world.COMMON_COLD,))))
    window.refresher.poll()
    settle()
    assert messages == [] and [answer.mention.key for answer in session.desk.gold()] == [mention.key]


def test_a_lost_file_is_no_further_message_from_quiet_work(session, settle, messages):
    def fail(error):
        raise error

    session.methods.submit(lambda _: fail(ProjectLost("It was deleted.")), key="lost")
    session.methods.submit(lambda _: fail(DeskError("Something else.")), key="other")
    settle()
    assert messages == ["Something else."]


def test_the_counts_are_kept_up_after_a_bug_in_one_refresh(window, session, settle, qtbot, monkeypatch):
    with monkeypatch.context() as patch, qtbot.captureExceptions() as raised:
        patch.setattr(session.desk, "refresh", lambda _: 1 / 0)
        window.refresher.refresh()
        qtbot.waitUntil(lambda: bool(raised))
    assert raised[0][0] is ZeroDivisionError
    session.desk.decide(Choice(session.mention, (world.COMMON_COLD,)))
    qtbot.waitUntil(lambda: window.bottom.counts.text().startswith("1 of"), timeout=10_000)
