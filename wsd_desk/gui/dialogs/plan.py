"""This dialog sets or removes the sampling plan."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QComboBox, QPlainTextEdit, QSpinBox

from wsd_desk.desk import sampling
from wsd_desk.desk.sampling import Plan, Quota
from wsd_desk.gui import theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import painting, plain
from wsd_desk.gui.widgets.dialog import Dialog, lines_of
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.phrases import counted

_ABOUT = "The Sampling plan queue serves one mention an abstract, in a seeded order, and stops at the quota."


class QuotaList(PaintedTable):
    """Each term has a bar, and says what it still wants."""

    def __init__(self, quotas: list[Quota]) -> None:
        super().__init__("Progress of each term")
        self.quotas = quotas
        self.setFrameShape(PaintedTable.Shape.StyledPanel)
        self.reshape(len(quotas))

    def describe(self, row: int, column: int) -> str:
        return self.quotas[row].summary

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        quota, colours, font, inner = (
            self.quotas[row],
            theme.colours(),
            self.font(),
            area.adjusted(8, 0, -8, 0),
        )
        term, bar, count, rest = (
            QRectF(inner.left() + inner.width() * start, inner.top(), inner.width() * share, inner.height())
            for start, share in ((0, 0.23), (0.24, 0.2), (0.45, 0.2), (0.68, 0.32))
        )
        painting.text(painter, term, quota.term, colours.text, font)
        ink = colours.accent if quota.wanted else colours.decided
        painting.bar(
            painter, QRectF(bar.left(), bar.center().y() - 4, bar.width(), 8), quota.done / quota.target, ink
        )
        painting.text(
            painter, count, f"{quota.done:,} of {quota.target:,}", colours.text, font, painting.RIGHT
        )
        short = quota.wanted > quota.available
        painting.text(painter, rest, outlook(quota), colours.open if short else colours.muted, font)


def outlook(quota: Quota) -> str:
    """Say whether a quota is met, or what is left to meet it from."""
    if not (quota.wanted and quota.available):
        return "no abstract left" if quota.wanted else "quota met"
    return f"{'only ' * (quota.wanted > quota.available)}{counted(quota.available, 'abstract')} left"


class PlanDialog(Dialog):
    def __init__(self, session: Session, quotas: list[Quota]) -> None:
        super().__init__(session.window, "Sampling plan", "Set plan", _ABOUT, width=560, height=440)
        self._session, plan = session, sampling.plan_of(session.desk)
        self.terms = QPlainTextEdit(tabChangesFocus=True, placeholderText="One term a line")
        self.add_row("&Terms", self.terms, grows=True)
        self.quota = self.add_row("&Quota", QSpinBox(minimum=1, maximum=100_000, suffix=" gold mentions"))
        self.quota.setValue(plan.quota if plan else 100)
        self.per = self.add_row("&For", QComboBox())
        self.per.addItem("each term", "term")
        self.per.addItem("each sense of each term", "sense")
        self.seed = self.add_row("&Seed", QSpinBox(maximum=2**31 - 1))
        self.pubmed = self.add_row("", QCheckBox("First fetch abstracts for each term from PubMed"))
        if plan:
            self.terms.setPlainText("\n".join(plan.terms))
            self.per.setCurrentIndex(self.per.findData(plan.per))
            self.seed.setValue(plan.seed)
            self.summary = self.add_note(sampling.progress_summary(quotas), "heading")
            self.progress = self.add(QuotaList(quotas), grows=True)
            self.resize(max(640, 42 * self.fontMetrics().height()), 600)
            self.add_button("Remove plan", self._remove)
        self.require(self.terms)

    def submit(self) -> None:
        plan = Plan(
            lines_of(self.terms),
            self.quota.value(),
            self.per.currentData(),
            self.seed.value(),
            "pubmed" if self.pubmed.isChecked() else "project",
        )
        desk = self._session.desk
        self.run("Setting the plan", lambda progress: sampling.set_plan(desk, plan, progress), self._serve)

    def _serve(self, remarks: list[str]) -> None:
        self._session.queue_wanted.emit("plan")
        if remarks:
            plain.report(self._session.window, remarks)

    def _remove(self) -> None:
        self.run("Removing the plan", lambda _: self._session.desk.configure(plan=None))


def edit_plan(session: Session) -> None:
    session.run(
        "Counting", lambda _: sampling.quotas(session.desk), lambda quotas: PlanDialog(session, quotas).ask()
    )
