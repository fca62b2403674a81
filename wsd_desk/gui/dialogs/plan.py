"""This dialog sets or removes the sampling plan."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QPlainTextEdit, QSpinBox

from wsd_desk.desk import sampling
from wsd_desk.desk.sampling import Plan, Quota
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, lines_of

_ABOUT = "The Sampling plan queue serves one mention an abstract, in a seeded order, and stops at the quota."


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
            progress = "\n".join(quota.summary for quota in quotas)
            self.add_row(
                "&Progress", QPlainTextEdit(progress, readOnly=True, tabChangesFocus=True), grows=True
            )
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
