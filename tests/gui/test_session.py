"""The session's signals follow the desk's change feed, whoever wrote."""

import threading

from tests import world
from wsd_desk.desk.desk import Choice, Desk, Topic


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
