"""A simulated curator builds each set of open-wsd in the Term view of the real window, at 1366×768.

python -m benchmarks.curator DATA [SEEDS [SET ...]]

The curator knows the answers, but overlooks a tenth of the wrong lines: on a page, and again in the audit, of
which they read the first tenth of the gold. A seed fixes the documents' order and what is overlooked. Every key
counts. It needs a display, and the vocabulary `open` and the background `medline`.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import driving
from benchmarks.measure import report
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.term.page import LETTERS
from wsd_desk.gui.widgets.dialog import TableDialog
from wsd_desk.gui.window import Window
from wsd_desk.project.answers import mention_value
from wsd_desk.project.entries import mention_slot
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Mention
from wsd_desk.vocabulary import Highlights

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
OVERLOOKED = 0.1
AUDITED = 0.1


def unlabelled_project(path: Path, answers: list[Answer]) -> None:
    """The set's mentions, with their candidates, and no others."""
    only_these = Highlights(wanted=frozenset({"no such term"}))
    with Desk.create(path, highlights=only_these, **driving.KNOWLEDGE) as desk:
        import_documents(desk, (AnnotatedDocument(answer.mention.document) for answer in answers), "set")
        with desk.action("add the mentions") as writer:
            for answer in answers:
                writer.set(mention_slot("mention", answer.mention.key), mention_value(answer.mention))
        desk.refresh()


class Curator:
    def __init__(self, window: Window, answers: list[Answer], draw: random.Random) -> None:
        self.window, self.draw, self.keys = window, draw, 0
        self.truth = {answer.mention.key: answer.decision.concepts[0] for answer in answers}

    def press(self, key: str) -> None:
        self.keys += 1
        driving.press(key)

    def objects_to(self, mention: Mention, shown: ConceptId) -> bool:
        """A line with no sense cannot be overlooked, since Enter does not confirm it."""
        return shown != self.truth[mention.key] and (not shown or self.draw.random() >= OVERLOOKED)

    def choose_right(self, mention: Mention) -> None:
        self.press(
            next(s.key for s in self.window.deciding.senses if s.concept.id == self.truth[mention.key])
        )

    def read_pages(self) -> None:
        page = self.window.terms.page
        self.press("Ctrl+2")
        driving.settle()
        while page.lines:
            for place, line in enumerate(list(page.lines)):
                if self.objects_to(line.mention, line.group.concept):
                    if page.place != place:
                        self.press(LETTERS[place])
                    self.choose_right(line.mention)
            self.press("Return")
            driving.settle()

    def audit(self) -> None:
        def go_through() -> None:
            if (
                isinstance(dialog := QApplication.activeModalWidget(), TableDialog)
                and dialog.isActiveWindow()
            ):
                watch.stop()
                watch.deleteLater()  # or it would keep the window alive
                self.press("Return")

        watch = QTimer(interval=10, timeout=go_through)
        watch.start()
        self.press("Ctrl+Shift+A")
        view = self.window.annotate
        driving.until(lambda: view.queue.name == "list")
        self.window.activateWindow()
        driving.until(self.window.isActiveWindow)
        for _ in range(round(AUDITED * len(self.truth))):
            if view.mention is None:
                break
            if self.objects_to(view.mention, view.grid.shown.decided[0]):
                self.choose_right(view.mention)
            else:
                self.press("Space")

    def right(self) -> float:
        gold = self.window.session.desk.gold()
        return sum(each.decision.concepts == (self.truth[each.mention.key],) for each in gold) / len(
            self.truth
        )


def simulate(answers: list[Answer], path: Path, seed: int) -> dict[str, float]:
    draw = random.Random(seed)
    unlabelled_project(path, draw.sample(answers, len(answers)))
    with driving.shown(path) as window:
        curator = Curator(window, answers, draw)
        curator.read_pages()
        assert not window.session.desk.lists.tally()["open"]
        figures = {"keys_a_mention": curator.keys / len(curator.truth), "right_before_audit": curator.right()}
        curator.audit()
        return figures | {
            "keys_with_audit": curator.keys / len(curator.truth),
            "right_after_audit": curator.right(),
        }


if __name__ == "__main__":
    program = application.prepare()
    deciding.GLANCE_SECONDS = 0  # this curator reads a page in no time
    seeds = int(sys.argv[2]) if sys.argv[2:] else 10
    with driving.scratch_home() as scratch:
        for name in sys.argv[3:] or SETS:
            read = formats.read(Path(sys.argv[1], "open-wsd", name), formats.Report())
            answers = list({answer.mention.key: answer for each in read for answer in each.answers}.values())
            began = time.process_time()
            runs = [simulate(answers, scratch / f"{name}-{seed}.wsd", seed) for seed in range(seeds)]
            means = {figure: round(statistics.mean(run[figure] for run in runs), 4) for figure in runs[0]}
            report(
                name, mentions=len(answers), seeds=seeds, **means, cpu_s=round(time.process_time() - began)
            )
