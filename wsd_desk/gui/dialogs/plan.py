"""The sampling plan's dialog."""

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from wsd_desk.desk import sampling
from wsd_desk.desk.sampling import Plan, Quota
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain

_REMOVE = 2


class PlanDialog(QDialog):
    def __init__(self, parent: QWidget, plan: Plan | None, quotas: list[Quota]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sampling plan")
        self.setMinimumWidth(520)
        self.terms = QPlainTextEdit("\n".join(plan.terms) if plan else "", tabChangesFocus=True)
        self.terms.setPlaceholderText("One term a line")
        self.quota = QSpinBox(
            minimum=1, maximum=100_000, value=plan.quota if plan else 100, suffix=" gold mentions"
        )
        self.per = QComboBox()
        self.per.addItems(["each term", "each sense of each term"])
        self.per.setCurrentIndex(bool(plan and plan.per == "sense"))
        self.seed = QSpinBox(maximum=2**31 - 1, value=plan.seed if plan else 0)
        self.pubmed = QCheckBox("First fetch abstracts for each term from PubMed")
        about = "The Sampling plan queue serves one mention an abstract, in a seeded order, and stops at the quota."
        buttons = plain.buttons(self, "Set plan")
        form = QFormLayout(self)
        form.addRow(plain.label(about, "muted", wrap=True))
        form.addRow("&Terms", self.terms)
        form.addRow("&Quota", self.quota)
        form.addRow("&For", self.per)
        form.addRow("&Seed", self.seed)
        form.addRow("", self.pubmed)
        if plan:
            progress = QPlainTextEdit(
                "\n".join(quota.summary for quota in quotas), readOnly=True, tabChangesFocus=True
            )
            form.addRow("&Progress", progress)
            remove = buttons.addButton("Remove plan", QDialogButtonBox.ButtonRole.DestructiveRole)
            remove.clicked.connect(lambda: self.done(_REMOVE))
        form.addRow(buttons)


def edit_plan(session: Session) -> None:
    session.run("Counting", lambda _: sampling.quotas(session.desk), lambda quotas: _edit(session, quotas))


def _edit(session: Session, quotas: list[Quota]) -> None:
    desk = session.desk
    dialog = PlanDialog(session.window, sampling.plan_of(desk), quotas)
    result = plain.run_dialog(dialog)
    if result == _REMOVE:
        session.run(
            "Removing the plan",
            lambda _: desk.configure(plan=None),
            lambda _: session.settings_changed.emit(),
        )
    if result != QDialog.DialogCode.Accepted:
        return
    terms = [line.strip() for line in dialog.terms.toPlainText().splitlines() if line.strip()]
    quota, per_sense, seed, fetch = (
        dialog.quota.value(),
        dialog.per.currentIndex(),
        dialog.seed.value(),
        dialog.pubmed.isChecked(),
    )

    def done(remarks: list[str]) -> None:
        session.documents_changed.emit()
        session.settings_changed.emit()
        session.queue_wanted.emit("plan")
        if remarks:
            plain.inform(session.window, "\n".join(remarks[:10]), remarks[10:])

    session.run(
        "Setting the plan",
        lambda progress: sampling.set_plan(
            desk,
            Plan(terms, quota, "sense" if per_sense else "term", seed, "pubmed" if fetch else "project"),
            progress,
        ),
        done,
    )
