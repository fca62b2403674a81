"""The top bar has the views and the project's settings, and the bottom bar has keys, remarks and counts."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTabBar, QToolButton, QWidget

from wsd_desk.desk import Desk
from wsd_desk.desk.highlights import scope_text
from wsd_desk.desk.teams.part import lead_of
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.paths import STARTER
from wsd_desk.phrases import shortened

_REMARK_SECONDS = 6
_NOT_GOLD = {
    "open": ("reading", "Nobody has answered these."),
    "waiting": ("waiting", "Another curator has yet to answer these."),
    "unsure": ("unsure", "A curator was unsure of these."),
    "disputed": ("disputed", "Curators differ on these."),
}
"""Each status that an export leaves out has a queue, and a sentence that explains it."""


def _short(text: str, length: int = 28) -> str:
    return plain.caption(shortened(text, length))


def _brief_scope(desk: Desk) -> str:
    """Name the kind of scope in whole words. Dots stand for a narrowing or added terms."""
    scope = scope_text(desk)
    kind = scope.partition(" (")[0].partition(" and ")[0]
    return kind if kind == scope else f"{kind}…"


class TopBar(QWidget):
    def __init__(self, views: Sequence[str]) -> None:
        super().__init__()
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setAccessibleName("Views")
        for view in views:
            self.tabs.addTab(view)
        self.queue = plain.chip("The order in which mentions are served")
        self.blind = plain.chip("Change how many mentions are served blind")
        self.vocabulary = plain.chip("Choose, load or fetch a vocabulary")
        self.scope = plain.chip("Choose what is marked")
        self.background = plain.chip("Choose, build or fetch a background")
        self.unmatched = ""
        """This says which of the scope's terms match nothing."""
        self._captions: dict[QToolButton, tuple[str, str, str]] = {}
        self.curator = plain.chip("Change the curator's name")
        self.guidelines = plain.chip("Show or hide the guidelines (Ctrl+Shift+G)")
        self.guidelines.hide()
        self.part = plain.chip("Whose part this is, and what to send back")
        self.part.hide()
        chips = (
            self.queue,
            self.guidelines,
            self.blind,
            self.part,
            self.scope,
            self.vocabulary,
            self.background,
            self.curator,
        )
        layouts.row(self, self.tabs, *chips, grows=self.tabs, margins=(0, 0, 8, 0))

    def minimumSizeHint(self) -> QSize:
        """Let large text crowd the bar, but not widen the window off the screen."""
        return QSize(0, super().minimumSizeHint().height())

    def offer_queue(self, offered: bool) -> None:
        self.queue.setVisible(offered)
        self._fit()

    def show_guidelines(self, exist: bool, unread: bool) -> None:
        self.guidelines.setVisible(exist)
        self.guidelines.setText("Guidelines ● new" if unread else "Guidelines")
        self.guidelines.setProperty("status", "waiting" if unread else "")
        self.guidelines.style().polish(self.guidelines)
        self._fit()

    def show_queue(self, title: str) -> None:
        self._caption({self.queue: (f"Queue: {_short(title, 44)} ▾", f"{_short(title, 30)} ▾", "Queue ▾")})

    def show_settings(self, desk: Desk) -> None:
        settings, info, scope = desk.settings, desk.vocabulary.info, scope_text(desk)
        name = f"{settings.vocabulary} (missing)" if desk.lacks_vocabulary else desk.release
        name = _short(STARTER if settings.vocabulary == STARTER else name)
        offer, alert = "" if info.umls and info.release else " · Load UMLS…", " ⚠" * bool(self.unmatched)
        if settings.part_for:  # the scope and the resources are the lead's
            for chip in (self.scope, self.vocabulary, self.background):
                chip.hide()
            self.part.show()
            self._caption(
                {
                    self.part: (
                        f"Part of {_short(lead_of(desk))}: {_short(scope, 60)}",
                        f"Part: {_brief_scope(desk)}",
                        "Part",
                    )
                }
            )
        self.blind.setText(f"Blind: {settings.blind_share:.0%}")
        self.blind.setVisible(settings.blind_share > 0)
        self.scope.setToolTip(plain.tooltip(f"The scope is {scope}. {self.unmatched}".strip()))
        self.vocabulary.setToolTip(plain.tooltip(f"The vocabulary is {name}. Choose, load or fetch another."))
        self.background.setToolTip(
            plain.tooltip(f"The background is {settings.background}. Choose, build or fetch another.")
        )
        self._caption(
            {
                self.background: (
                    f"Background: {_short(settings.background)}",
                    f"Background: {_short(settings.background, 14)}",
                    "Background",
                ),
                self.curator: (
                    f"Curator: {_short(desk.curator)}",
                    _short(desk.curator, 14),
                    _short(desk.curator, 9),
                ),
                self.scope: (
                    f"Scope: {_short(scope, 60)}{alert}",
                    f"Scope: {_brief_scope(desk)}{alert}",
                    f"Scope{alert}",
                ),
                self.vocabulary: (
                    f"Vocabulary: {name}{offer}",
                    f"Vocabulary: {_short(name, 18)}",
                    "Vocabulary",
                ),
            }
        )

    def _caption(self, captions: dict[QToolButton, tuple[str, str, str]]) -> None:
        if not captions.items() <= self._captions.items():
            self._captions |= captions
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Give the chips shorter captions, and then their shortest, one by one, until all fit."""
        for chip, (full, *_) in self._captions.items():
            chip.setText(full)
        order = self.curator, self.part, self.scope, self.vocabulary, self.background, self.queue
        for length, chip in product((1, 2), order):
            needed = sum(
                each.sizeHint().width() + 8
                for each in (*self._captions, self.guidelines, self.blind)
                if not each.isHidden()
            )
            if chip in self._captions and needed > self.width() - self.tabs.sizeHint().width() - 8:
                chip.setText(self._captions[chip][length])


class _Hints(QWidget):
    """This shows the commonest keys of a view, or for a few seconds a remark."""

    clicked = Signal(str)
    """This carries the word of the key that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.areas: dict[str, QRectF] = {}
        """This says where each word was last painted, with its key."""
        self.keys: list[tuple[str, str]] = []
        self.remark = ""
        self._timer = tasks.timer(self, _REMARK_SECONDS, lambda: self.say(""), once=True)

    def show_keys(self, keys: list[tuple[str, str]]) -> None:
        self.keys = keys
        self.say("")

    def say(self, remark: str) -> None:
        self.remark = remark
        self.setAccessibleName(remark or "Keys")
        self._timer.start() if remark else self._timer.stop()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font, area = theme.colours(), theme.scaled(self.font(), 0.92), QRectF(self.rect())
        self.areas = {}
        with painting.smooth(self) as painter:
            if self.remark:
                painting.text(painter, area, self.remark, colours.accent, self.font())
                return
            painter.setFont(font)
            advance, side = painter.fontMetrics().horizontalAdvance, painter.fontMetrics().height() + 3
            sized = [(key, word, max(advance(key) + 8, side)) for key, word in self.keys]
            while len(sized) > 1 and sum(cap + advance(word) + 20 for _, word, cap in sized) > area.width():
                del sized[-2]  # the last leads to all the others
            for key, word, cap in sized:
                self.areas[word] = QRectF(area.left(), 0, cap + advance(word) + 10, area.height())
                painting.keycap(painter, QPointF(area.left() + cap / 2 + 1, area.center().y()), key, font)
                area.setLeft(area.left() + cap + 6)
                painting.flow(painter, area, word, colours.muted, font, 14)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        word = next((word for word, area in self.areas.items() if area.contains(event.position())), "")
        if word and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(word)


class _Gauge(QWidget):
    """This bar shows the share of mentions that are gold, and after it the share that is answered but not gold."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(90)
        self.gold = self.answered = 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), QRectF(0, self.height() / 2 - 3, self.width(), 6)
        with painting.smooth(self) as painter:
            painting.bar(painter, area, self.answered, colours.open)
            area.setWidth(area.width() * self.gold)
            painting.box(painter, area, colours.decided, radius=3)


class BottomBar(QWidget):
    """The bar counts gold apart from every other status, and each of those counts leads to its queue.

    In a part nothing is gold until the lead has merged it, so there it counts answers.
    """

    queue_picked = Signal(str)

    def __init__(self, in_part: bool) -> None:
        super().__init__()
        self._tally, self._in_part = Counter[str](), in_part
        self.hints, self.gauge = _Hints(), _Gauge()
        self.working, self.counts = plain.Text(role="warning"), plain.Text(role="muted")
        self.counts.setToolTip("" if in_part else "Only gold is exported and evaluated.")
        self.chips = {status: plain.chip(f"{why} Go through them.") for status, (_, why) in _NOT_GOLD.items()}
        parts = self.hints, self.working, *self.chips.values(), self.counts, self.gauge
        layouts.row(self, *parts, grows=self.hints, margins=(10, 0, 10, 0))
        for status, chip in self.chips.items():
            chip.setProperty("status", status)
            chip.clicked.connect(lambda _=False, status=status: self.queue_picked.emit(_NOT_GOLD[status][0]))
            chip.hide()

    def show_tally(self, tally: Counter[str]) -> None:
        self._tally, total = tally, sum(tally[status] for status in ("gold", *_NOT_GOLD))
        done, word = (total - tally["open"], "answered") if self._in_part else (tally["gold"], "gold")
        self.counts.setText(f"{done:,} of {total:,} {word}")
        for status, chip in self.chips.items():
            chip.setText(f"{tally[status]:,} {status}")
            chip.setVisible(tally[status] > 0)
        self.gauge.gold = tally["gold"] / max(1, total)
        self.gauge.answered = (total - tally["open"]) / max(1, total)
        self.gauge.update()

    def queue_size(self, queue: str) -> str:
        """Word the number of mentions in the queue of a status. Other queues get no words."""
        sizes = (self._tally[status] for status, (name, _) in _NOT_GOLD.items() if name == queue)
        return "".join(f"({size:,})" for size in sizes)
