"""A plug-in or a language model is a column that holds nothing up, and may bring candidates."""

import threading

import pytest

from tests.gui.annotate.test_view import at, on_disk
from tests.methods.llm.model import serving_a_model
from tests.methods.plugins import kindred, plug_in
from tests.world import COMMON_COLD, COUGH, HYPOTHERMIA
from wsd_desk.desk import llm
from wsd_desk.desk.columns import set_columns
from wsd_desk.desk.mending.senses import hide_sense
from wsd_desk.gui.dialogs.annotating import AnnotateDialog
from wsd_desk.gui.dialogs.llm import LanguageModelDialog
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Ranking


@pytest.fixture
def gate():
    yield (event := threading.Event())
    event.set()


@pytest.fixture
def plugins(monkeypatch, gate):
    """`stuck` waits for the gate, and does not say that it is slow. `keen` waits for nothing."""

    class Keen(Method):
        proposes, brings = True, HYPOTHERMIA

        def propose(self, mentions):
            return [[self.brings]] * len(mentions)

        def score(self, mentions):
            return [Ranking({c: n for n, c in enumerate(m.candidates)}) for m in mentions]

    class Stuck(Keen):
        brings = COUGH

        def score(self, mentions):
            gate.wait()
            return super().score(mentions)

    plug_in(monkeypatch, keen=Keen, stuck=Stuck)


@pytest.fixture
def site(monkeypatch):
    with serving_a_model(monkeypatch) as served:
        yield served


def rows(window):
    return [(s.key, s.concept.id, s.origin) for s in window.annotate.grid.shown.senses[2:]]


def shown(window):
    return window.annotate.grid.shown.rankings


def test_proposals_take_later_digits_as_they_come(plugins, window, gate, qtbot, settle, press):
    desk, before = window.session.desk, shown(window)["mrd"]
    desk.configure(columns=("stuck", "keen", "mrd"))
    qtbot.waitUntil(lambda: rows(window) == [("3", HYPOTHERMIA, "proposed by keen")])
    gate.set()
    settle()
    assert rows(window) == [("3", HYPOTHERMIA, "proposed by keen"), ("4", COUGH, "proposed by stuck")]
    assert shown(window)["mrd"] == before
    press("4")
    ((mention, decision),) = ((each.mention, each.decision) for each in desk.gold())
    assert decision.concepts == (COUGH,) and COUGH not in mention.candidates


def test_a_proposal_takes_no_hidden_senses_digit_and_a_blind_mention_has_none(plugins, window, settle):
    desk = window.session.desk
    desk.configure(columns=("keen",))
    hide_sense(desk, "cold", window.annotate.senses[1].concept.id)
    settle()
    assert [sense.key for sense in window.annotate.senses] == ["1", "3"]
    desk.configure(blind_share=1.0)
    settle()
    assert [sense.key for sense in window.annotate.senses] == ["1"]


def test_files_can_be_annotated_by_a_plug_in(monkeypatch, window, settle, tmp_path):
    plug_in(monkeypatch, kindred=kindred())
    (tmp_path / "new.txt").write_text("A cold with a cough.")
    dialog = AnnotateDialog(window.session)
    dialog.source.setText(str(tmp_path / "new.txt"))
    dialog.path.setText(str(tmp_path / "out.jsonl"))
    dialog.method.setCurrentText("kindred")
    dialog.ok.click()
    settle()
    assert any("kindred" in card.read_text("utf-8") for card in tmp_path.glob("out*card*"))


@pytest.mark.parametrize("slow", ["stuck", "llm"])
def test_nothing_waits_for_a_slow_method(plugins, site, window, qtbot, press, slow):
    llm.set_up(llm.ModelServer(site.url, "tiny"))
    site.open.clear()
    set_columns(window.session.desk, (slow, "mrd"))
    qtbot.waitUntil(lambda: set(shown(window)) == {"learned", "mrd"})
    qtbot.waitUntil(lambda: window.annotate.grid.suggestion_painted == COMMON_COLD)
    press("Return")
    assert (len(on_disk(window)), at(window)) == (1, ("101", 22))
    qtbot.waitUntil(lambda: set(shown(window)) == {"learned", "mrd"})
    qtbot.waitUntil(lambda: bool(window.annotate.why.reasons.reasons))
    qtbot.waitUntil(lambda: window.session.ranker.is_slow(slow))
    window.annotate.use_queue("disagreement")
    qtbot.waitUntil(lambda: "Choosing" not in window.annotate.grid.placeholder)
    window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join(8)
            assert not thread.is_alive()
    assert len(site.requests) <= 1


def test_a_slow_suggestion_holds_up_no_other_column(plugins, window, qtbot):
    window.session.desk.configure(columns=("stuck", "mrd"), suggestion="stuck")
    qtbot.waitUntil(lambda: set(shown(window)) == {"mrd"})


def test_a_rate_limit_shows_in_the_column_while_it_lasts(site, window, qtbot):
    llm.set_up(llm.ModelServer(site.url, "tiny"))
    site.always = 429, b"", {"Retry-After": 60}
    llm.show_column(window.session.desk)
    qtbot.waitUntil(lambda: "llm" in shown(window))
    assert shown(window)["llm"].reason == "the server answered 429 Too Many Requests; trying again"


def test_a_colleagues_column_sends_nothing_until_it_is_ticked(site, window, qtbot, settle):
    llm.set_up(llm.ModelServer(site.url, "tiny"))
    window.session.desk.configure(columns=("mrd", "llm"))
    qtbot.waitUntil(lambda: "llm" in shown(window))
    for ticked in (False, True):
        assert (site.requests, shown(window)["llm"].scores) == ([], {})
        dialog = LanguageModelDialog(window.session)
        assert not dialog.column.isChecked()
        dialog.column.setChecked(ticked)
        dialog.ok.click()
        settle()
    assert shown(window)["llm"].winner == COMMON_COLD


def test_the_dialog_tries_sets_up_and_turns_off(site, window, qtbot, settle, press):
    dialog = LanguageModelDialog(window.session)
    dialog.show()
    assert (dialog.address.text(), dialog.ok.isEnabled()) == ("", False)
    qtbot.keyClicks(dialog.address, site.url)
    assert f"goes to {site.url}, on this computer" in dialog.notice.text()
    dialog.try_button.click()
    settle()
    assert "tiny chose Common cold" in dialog.result_note.text() and llm.current() is None
    dialog.ok.click()
    settle()
    assert (llm.current().model, shown(window)["llm"].winner) == ("tiny", COMMON_COLD)
    assert sum("[[" in str(request) for _, _, request in site.requests) == 3  # the trial, this and the next
    grid = window.annotate.grid
    grid.go_to(0, grid.columns.index("llm"))
    settle()
    assert window.annotate.why.reasons.reasons[1].label.startswith("It says “The passage has")
    dialog = LanguageModelDialog(window.session)
    dialog.off_button.click()
    settle()
    qtbot.waitUntil(lambda: "llm" not in grid.columns)
    assert llm.current() is None
