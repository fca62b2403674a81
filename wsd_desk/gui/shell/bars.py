"""The window's top bar (views, queue, vocabulary, curator) and its bottom bar (keys, remarks, progress)."""

from collections import Counter

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QProgressBar, QTabBar, QToolButton, QWidget

from wsd_desk.desk import Desk
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.actions import VIEWS, all_actions
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.paths import STARTER

_REMARK_SECONDS = 6


def _chip(name: str) -> QToolButton:
    chip = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    chip.setProperty("role", "chip")
    chip.setAccessibleDescription(name)
    chip.setToolTip(name)
    return chip


def _short(text: str, length: int = 28) -> str:
    return plain.caption(text if len(text) <= length else f"{text[: length - 1]}…")


class TopBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setAccessibleName("Views")
        for view in VIEWS:
            self.tabs.addTab(view)
        self.queue: QToolButton = _chip("The order in which mentions are served")
        self.blind = _chip("Change how many mentions are served blind")
        self.vocabulary = _chip("Choose, load or fetch a vocabulary")
        self.curator = _chip("Change the curator's name")
        chips = self.queue, self.blind, self.vocabulary, self.curator
        layouts.row(self, self.tabs, *chips, grows=self.tabs, margins=(0, 0, 8, 0))

    def minimumSizeHint(self) -> QSize:
        return QSize(
            0, super().minimumSizeHint().height()
        )  # large text must not widen the window off the screen

    def show_queue(self, title: str) -> None:
        self.queue.setText(f"Queue: {_short(title, 44)} ▾")

    def show_settings(self, desk: Desk) -> None:
        settings, info = desk.settings, desk.vocabulary.info
        name = f"{settings.vocabulary} (missing)" if desk.lacks_vocabulary else desk.release
        offer = " · Change…" if info.umls and info.release else " · Load UMLS…"
        self.vocabulary.setText(
            f"Vocabulary: {_short(STARTER if settings.vocabulary == STARTER else name)}{offer}"
        )
        self.curator.setText(f"Curator: {_short(desk.curator)}")
        self.blind.setText(f"Blind: {settings.blind_share:.0%}")
        self.blind.setVisible(settings.blind_share > 0)


class _Hints(QWidget):
    """The commonest keys of a view, or for a few seconds a remark."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: list[tuple[str, str]] = []
        self.remark = ""
        self._timer = tasks.timer(self, _REMARK_SECONDS, lambda: self.say(""), once=True)

    def say(self, remark: str) -> None:
        self.remark = remark
        self.setAccessibleName(remark or "Keys")
        self._timer.start() if remark else self._timer.stop()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font, area = theme.colours(), theme.scaled(self.font(), 0.92), QRectF(self.rect())
        with painting.smooth(self) as painter:
            if self.remark:
                painting.text(painter, area, self.remark, colours.accent, self.font())
                return
            painter.setFont(font)
            advance = painter.fontMetrics().horizontalAdvance
            sized = [
                (key, word, max(advance(key) + 8, painter.fontMetrics().height() + 3))
                for key, word in self.keys
            ]
            while len(sized) > 1 and sum(cap + advance(word) + 20 for _, word, cap in sized) > area.width():
                del sized[-2]  # the last leads to all the others
            for key, word, cap in sized:
                painting.keycap(painter, QPointF(area.left() + cap / 2 + 1, area.center().y()), key, font)
                area.setLeft(area.left() + cap + 6)
                area.setLeft(area.left() + painting.text(painter, area, word, colours.muted, font) + 14)


class BottomBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.hints = _Hints()
        self.working, self.counts = plain.label(role="warning"), plain.label(role="muted")
        self.gauge = QProgressBar(textVisible=False, maximum=1000, value=0)
        self.gauge.setFixedWidth(90)
        self.gauge.setAccessibleName("Share of the project's mentions that are decided")
        layouts.row(
            self, self.hints, self.working, self.counts, self.gauge, grows=self.hints, margins=(10, 0, 10, 0)
        )

    def show_keys(self, view: str) -> None:
        hinted = [action for action in all_actions() if action.hint and view in (action.views or VIEWS)]
        hinted.sort(key=lambda action: not action.views)
        self.hints.keys = [(action.key_text(), action.hint) for action in hinted]
        self.hints.say("")

    def show_tally(self, tally: Counter) -> None:
        decided = tally.total() - tally["open"] - tally["disputed"]
        disputed = f" · {tally['disputed']:,} disputed" if tally["disputed"] else ""
        self.counts.setText(f"{decided:,} of {tally.total():,} decided{disputed}")
        self.gauge.setValue(1000 * decided // max(1, tally.total()))
