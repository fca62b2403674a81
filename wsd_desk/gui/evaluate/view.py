"""The Evaluate view works only while it is showing, and marks figures that are out of date."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from wsd_desk.desk.evaluating import LinkFilter, MentionFilter
from wsd_desk.desk.evaluating.process import LinkingOverview, Overview
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.evaluate.controls import EvaluateControls, SaveButton
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.mentions import MentionsPane
from wsd_desk.gui.evaluate.pages import EvaluatePages
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.phrases import counted

MAX_CAUTIONS = 3
_WAITING = "Evaluating the gold. This pauses while another view is showing."


class EvaluateView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.results: Overview | None = None
        self.stale = True
        self._cancelled = False
        self._banner: list[str] = []  # the cautions above the pages
        self._is_linked = False  # whether the Linking page has figures of its own
        self._link = StudyLink(self, session.desk, self._fail)
        self.controls, self.pages = EvaluateControls(), EvaluatePages(self._link)
        self.mentions = MentionsPane(session, self._link)
        self.headline = plain.ElidedLabel("No figures yet", "heading")
        self.status = plain.Text(role="warning")
        self.cautions = plain.Notice()
        self.message = plain.Text(_WAITING, "muted", wrap=True)
        self.retry, self.cancel = QPushButton(), plain.button("Cancel", self._cancel)
        self.cancel.setToolTip("Stop evaluating, and keep the figures so far")
        self.save = SaveButton(session, self._link, self.pages.plots)
        self._lay_out()

        self._ticker = tasks.timer(self, 0.2, self._show_status)
        self.pages.picked.connect(self._open_mentions)
        changes = session.decisions_changed, session.documents_changed, session.settings_changed
        for signal in (*changes, self.controls.changed, self.retry.clicked):
            signal.connect(self.refresh)

    def _lay_out(self) -> None:
        bar = self.headline, self.status, self.cancel, self.retry, self.controls, self.save
        top = layouts.row(QWidget(), *bar, grows=self.headline, margins=(12, 6, 10, 6))
        self._splitter = layouts.split((self.pages, 3000), (self.mentions, 2000), down=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(40)
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(self._splitter)
        layouts.column(self, top, self.cautions, self._body, grows=self._body)
        self.retry.hide()
        self.cancel.hide()
        self.save.setEnabled(False)
        self.setFocusProxy(self.pages)

    def refresh(self) -> None:
        self.stale, self._cancelled = True, False
        self._link.stop()
        if not self.isVisible():
            return
        self.pages.mark_stale()
        self.retry.hide()
        if not self.results:
            self.message.setText(_WAITING)
        self._ask_for_figures()

    def _ask_for_figures(self, advance: bool = False, wait: bool = False) -> None:
        work = partial(self._link.process.refresh, self.controls.options(), advance=advance, wait=wait)
        self._link.ask("refresh", work, self._show, slow=True)
        self._show_status()

    def _show(self, results: Overview) -> None:
        # A caution that comes with a later method goes among the notes, where it does not push the table down.
        self._banner = [each for each in results.cautions if self.stale or each in self._banner][
            :MAX_CAUTIONS
        ]
        self.results, self.stale = results, False
        self.controls.show_results(results)
        more = len(results.cautions) - len(self._banner) if self._banner else 0
        self.cautions.say("\n".join(self._banner) + (f" {more} more under Methods." if more else ""))
        self._show_pages(results)
        self.mentions.follow(results)
        if results.waiting and not results.slow:
            self._ask_for_figures(advance=True)
        else:
            self._ask_for_linking(from_text=False)
            self._show_status()

    def _open_mentions(self, wanted: MentionFilter | LinkFilter) -> None:
        if isinstance(wanted, LinkFilter) or (self.results and wanted.method not in self.results.waiting):
            self.mentions.open_filter(wanted)

    def _cancel(self) -> None:
        self._cancelled = True
        self._pause()
        self._offer("Continue")
        self.pages.linking.say_cancelled()
        if not self.results:
            self._say("No figures", "The evaluation was cancelled.")
        elif not self.stale:
            self.pages.plots["accuracy"].draw()
        self._show_status()

    def _pause(self) -> None:
        self._link.stop()
        if self.results and self.results.waiting:
            self._link.ask("rest", self._link.process.rest, lambda _: None)

    def _offer(self, caption: str) -> None:
        self.retry.setText(caption)
        self.retry.show()
        if self.cancel.hasFocus():
            self.retry.setFocus()
        self.cancel.hide()

    def _ask_for_linking(self, from_text: bool) -> None:
        self._link.ask(
            "linking", partial(self._link.process.linking, from_text), self._show_linking, slow=True
        )

    def _show_linking(self, linking: LinkingOverview) -> None:
        results, self._is_linked = self.results, linking.is_distinct
        assert results
        if not results.mentions:
            self._show_pages(results)
        self.pages.linking.show_results(linking)
        self._show_status()
        if linking.partial:
            self._ask_for_linking(from_text=True)
            return
        self.mentions.follow_linking()
        if results.waiting:
            self._ask_for_figures(wait=True)

    def _show_pages(self, results: Overview) -> None:
        self.save.setEnabled(bool(results.mentions) or self._is_linked)
        if not self.save.isEnabled():
            self._say("No figures yet", "\n\n".join([results.headline, *results.notes]))
            return
        self.headline.setText(results.headline)
        self._body.setCurrentWidget(self._splitter)
        self.pages.show_results(results, [each for each in results.cautions if each not in self._banner])

    def _fail(self, error: DeskError) -> None:
        self.results, self.stale, self._is_linked = None, False, False
        self._link.stop()
        self.cautions.hide()
        self.save.setEnabled(False)
        self._offer("Try again")
        self._say("No figures", str(error))

    def _say(self, headline: str, message: str) -> None:
        self.headline.setText(headline)
        self.message.setText(message)
        self._body.setCurrentWidget(self.message)

    def _show_status(self) -> None:
        outdated = "Out of date" if self.stale and self._body.currentWidget() is self._splitter else ""
        progress, waiting = self._link.progress(), self.results.waiting if self.results else []
        to_come = f"{counted(len(waiting), 'method')} to come" if waiting and not self.stale else ""
        self.status.setText(
            " · ".join(filter(None, [outdated, progress or "Cancelled" * self._cancelled, to_come]))
        )
        self.cancel.setVisible(self._link.is_working and bool(progress or to_come or self.cancel.isVisible()))

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()
        self.refresh()  # another program may have changed the project too

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()
        self._pause()
        self.pages.mark_stale()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.mentions.isVisible():
            self.mentions.dismiss()
        else:
            event.ignore()
