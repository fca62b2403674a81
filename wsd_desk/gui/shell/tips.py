"""In the demo, a line above the views says what to try next."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow

_FIRST = "Try it: press Enter to accept the suggested sense of the boxed word, or the digit of another sense."
_SECOND = "That is saved, and Edit ▸ Undo takes it back. Decide a few more: / searches for another sense."
_THIRD = "Now try the Term tab, which decides a page of one term's mentions at once."
_BY_VIEW = {
    "Term": "Click a wrong line and press the right digit, then confirm the page. Then see the Evaluate tab.",
    "Evaluate": "This scores each method on your decisions. For real work, make a project and drop abstracts on it.",
    "Review": "What is unsure or disputed is settled here. To see a case, press ? on a mention in Annotate.",
}
_ENOUGH = 5  # decisions


class DemoTips(QFrame):
    """The tip follows the view, and in Annotate the number of decisions."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("tips")
        self._view, self._answered = "", 0
        self.text, self.commands = plain.Text(_FIRST, wrap=True), CommandRow("demo")
        self.dismiss = plain.chip("Hide these tips", "×")
        self.dismiss.setAccessibleName("Hide these tips")
        self.dismiss.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.dismiss.clicked.connect(self.hide)
        layouts.row(self, self.text, self.commands, self.dismiss, grows=self.text, margins=(12, 2, 4, 2))

    def follow_view(self, view: str) -> None:
        self._view = view
        self._show()

    def follow_tally(self, tally: Counter[str]) -> None:
        self._answered = tally.total() - tally["open"]
        self._show()

    def _show(self) -> None:
        annotating = _THIRD if self._answered >= _ENOUGH else _SECOND if self._answered else _FIRST
        self.text.setText(_BY_VIEW.get(self._view, annotating))
