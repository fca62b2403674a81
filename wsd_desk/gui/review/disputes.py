"""Adjudication: a disputed mention with each curator's answer, settled by one key."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPlainTextEdit, QSplitter, QVBoxLayout, QWidget

from wsd_desk.desk import Desk, queues
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.wording import decision_text
from wsd_desk.errors import DeskError
from wsd_desk.gui import theme
from wsd_desk.gui.annotate.grid_model import Sense
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import painting, plain
from wsd_desk.gui.widgets.painted_table import Rows
from wsd_desk.gui.widgets.text_view import Mark, TextView
from wsd_desk.phrases import counted
from wsd_desk.project.state import MentionState
from wsd_desk.records import Concept, Decision, Mention, Outcome

_OUTCOME_KEYS: dict[str, Outcome] = {"0": "none", "-": "not-a-term", "?": "unsure"}


@dataclass(frozen=True, slots=True)
class Option:
    """One way to settle a dispute, with the curators who answered so."""

    key: str
    decision: Decision
    gloss: str = ""
    backers: tuple[str, ...] = ()


def options_for(desk: Desk, state: MentionState) -> list[Option]:
    """The mention's senses under their usual digits, then any other answer that was given."""
    options = {}
    for id_, digit in desk.lists.digits(state.mention).items():
        sense = Sense(digit, desk.concept(id_) or Concept(id_, id_))
        decision = Decision("any", (id_,), (sense.concept.name,))
        options[decision.meaning] = Option(sense.key, decision, f"{id_} · {sense.gloss}")
    for answer in state.answers:
        key = next((key for key, outcome in _OUTCOME_KEYS.items() if outcome == answer.outcome), "")
        option = options.get(answer.meaning) or Option(key, answer, " ".join(answer.concepts))
        options[answer.meaning] = replace(option, backers=(*option.backers, answer.curator))
    return list(options.values())


class _Options(Rows):
    def __init__(self) -> None:
        super().__init__("Ways to settle the dispute", lines=2.9)
        self.options: list[Option] = []
        self.names: dict[str, str] = {}

    def _backers(self, row: int) -> str:
        return ", ".join(self.names[curator] for curator in self.options[row].backers)

    def describe(self, row: int, column: int) -> str:
        option = self.options[row]
        return "\n".join(filter(None, (decision_text(option.decision), option.gloss, self._backers(row))))

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        option, colours, font = self.options[row], theme.colours(), self.font()
        margin, line = area.height(), area.height() * 0.42
        if option.key:
            painting.keycap(painter, QPointF(margin / 2, area.center().y()), option.key, font)
        upper = QRectF(margin, area.center().y() - line, area.width() - margin - 10, line)
        lower = upper.translated(0, line)
        if option.backers:
            room = upper.adjusted(upper.width() / 2, 0, 0, 0)
            taken = painting.pill(
                painter, room, self._backers(row), colours.disputed, colours.disputed_fill, font
            )
            upper.adjust(0, 0, -taken - 8, 0)
        painting.text(
            painter, upper, decision_text(option.decision), colours.text, theme.scaled(font, bold=True)
        )
        painting.text(painter, lower, option.gloss, colours.muted, font)


class Disputes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.state: MentionState | None = None
        self.aliases: dict[str, str] = {}
        self.heading = plain.ElidedLabel(role="heading")
        self.hide_names = QCheckBox("Hide names")
        self.text = TextView()
        self.options = _Options()
        self.options.placeholder = "No disputes. They appear here when curators' merged answers differ."
        self.answers = QPlainTextEdit(readOnly=True)
        self.answers.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.answers.setAccessibleName("Each curator's answer and note")
        self.answers.document().setDocumentMargin(10)
        self.setFocusProxy(self.options)

        top = QHBoxLayout()
        top.setContentsMargins(14, 6, 10, 6)
        top.addWidget(self.heading, 1)
        top.addWidget(self.hide_names)
        panes = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        for pane in (self.text, self.options, self.answers):
            panes.addWidget(pane)
        panes.setSizes([3000, 2400, 1300])
        layout = QVBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        layout.addWidget(panes, 1)
        self.options.picked.connect(lambda row: self.settle(self.options.options[row].decision))
        self.hide_names.toggled.connect(self._show)

    def alias(self, curator: str) -> str:
        """A curator's name, or a number that stands for it while names are hidden."""
        if not self.hide_names.isChecked():
            return curator
        return self.aliases.setdefault(curator, f"Curator {len(self.aliases) + 1}")

    def refresh(self) -> None:
        """Stay on this dispute if it still is one; else go to the next."""
        if self.state and self.session.desk.mention_state(self.state.mention).status == "disputed":
            self._go_to(self.state.mention)
        else:
            self.advance()

    def advance(self, *, backwards: bool = False) -> None:
        after = self.state.mention if self.state else None
        self._go_to(
            next(iter(queues.upcoming(self.session.desk, "disputed", after, backwards=backwards)), None)
        )

    def _go_to(self, mention: Mention | None) -> None:
        self.state = self.session.desk.mention_state(mention) if mention else None
        self._show()

    def _show(self) -> None:
        desk, state = self.session.desk, self.state
        self.options.options = options_for(desk, state) if state else []
        self.options.names = {a.curator: self.alias(a.curator) for a in state.answers} if state else {}
        self.options.reshape(len(self.options.options))
        self.options.go_to(-1)
        self.text.show_document(state.mention.document if state else None)
        self.text.setVisible(bool(state))
        self.answers.setVisible(bool(state))
        if state is None:
            self.heading.setText("Disputes")
            return
        mention, left = state.mention, counted(desk.lists.tally()["disputed"], "dispute")
        self.heading.setText(f"“{mention.text}” in {mention.document.id} · {left} left")
        self.text.show_marks([Mark(mention, "disputed")], mention)
        lines = [f"{self.alias(a.curator)}: {_with_note(a)}" for a in state.answers]
        if state.verdict:
            lines.append(f"Settled before as: {_with_note(state.verdict)}")
        lines += [f"Guideline: {text}" for text in desk.lists.guidelines(mention.term).values()]
        self.answers.setPlainText("\n".join(lines))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, options = event.text().upper(), self.options.options
        by_key = {key: Decision(outcome) for key, outcome in _OUTCOME_KEYS.items()}
        by_key |= {option.key: option.decision for option in options if option.key}
        if key in by_key and not event.isAutoRepeat():
            self.settle(by_key[key])
        elif key == "H":
            self.hide_names.toggle()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Backspace):
            self.advance(backwards=event.key() == Qt.Key.Key_Backspace)
        else:
            super().keyPressEvent(event)

    def settle(self, decision: Decision) -> None:
        if self.state is None:
            return
        try:
            choice = Choice(self.state.mention, decision.concepts, decision.outcome)
            self.session.desk.decide(choice, "adjudicated", "disputed")
        except DeskError as error:
            plain.stop(self, f"The dispute was not settled. {error}")
            return
        self.session.decisions_changed.emit()


def _with_note(decision: Decision) -> str:
    return decision_text(decision) + (f" – “{decision.note}”" if decision.note else "")
