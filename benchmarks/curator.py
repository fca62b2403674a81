"""A simulated curator builds a gold set in the Term view of the real window, at 1366×768.

python -m benchmarks.curator DATA [SEEDS [SET ...]] [--no-reference] [--even]

The curator knows the answers, but overlooks a tenth of the wrong lines: on a page, and again in the audit, of
which they read the first tenth of the gold. A seed fixes the documents' order and what is overlooked. Every key
counts. It needs a display, and the vocabulary `open` and the background `medline`.

The sets are those of open-wsd, and two of MedMentions. `medmentions` has the 50 commonest strings that have
several gold senses, which are their candidates. In `medmentions-contested`, the second sense has five mentions or more.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import driving
from benchmarks.measure import report
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.term.page import LETTERS
from wsd_desk.gui.widgets.dialog import TableDialog
from wsd_desk.gui.window import Window
from wsd_desk.iterables import grouped
from wsd_desk.project.answers import mention_value
from wsd_desk.project.entries import mention_slot
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Mention
from wsd_desk.vocabulary import Highlights

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
MEDMENTIONS = {"medmentions": 1, "medmentions-contested": 5}  # the least count of the second sense
WORDS = 50
OVERLOOKED = 0.1
AUDITED = 0.1


def read_answers(path: Path) -> list[Answer]:
    read = formats.read(path, formats.Report())
    return list({answer.mention.key: answer for each in read for answer in each.answers}.values())


def commonest_ambiguous(answers: list[Answer], least_second: int) -> Iterator[Answer]:
    """Keep the commonest strings with several senses. These are listed by id, so their order tells nothing."""
    strings = grouped((a.mention.text.lower(), a) for a in answers if len(a.decision.concepts) == 1)
    senses = {string: Counter(a.decision.concepts[0] for a in own) for string, own in strings.items()}
    ambiguous = [s for s, c in senses.items() if len(c) > 1 and c.most_common(2)[1][1] >= least_second]
    for string in sorted(ambiguous, key=lambda string: (-len(strings[string]), string))[:WORDS]:
        listed = tuple(sorted(senses[string]))
        yield from (
            replace(a, mention=replace(a.mention, term=string, candidates=listed)) for a in strings[string]
        )


def unlabelled_project(path: Path, answers: list[Answer], suggestion: str) -> None:
    """The set's mentions, with their candidates, and no others."""
    only_these = Highlights(wanted=frozenset({"no such term"}))
    with Desk.create(path, highlights=only_these, **driving.KNOWLEDGE) as desk:
        import_documents(desk, (AnnotatedDocument(answer.mention.document) for answer in answers), "set")
        with desk.action("add the mentions") as writer:
            for answer in answers:
                writer.set(mention_slot("mention", answer.mention.key), mention_value(answer.mention))
        desk.configure(suggestion=suggestion)
        desk.refresh()


class Curator:
    """`pressed` counts a chord as one key. `held` counts the times that Shift, Ctrl or Alt goes down besides."""

    def __init__(self, window: Window, answers: list[Answer], draw: random.Random) -> None:
        self.window, self.draw, self.page = window, draw, window.terms.page
        self.truth = {answer.mention.key: answer.decision.concepts[0] for answer in answers}
        self.pressed, self.held, self._holding = Counter[str](), 0, ""
        self.corrected = 0

    def press(self, *keys: str) -> None:
        for key in keys:
            modifier = "Shift" if key == "*" else key.rpartition("+")[0]
            self.held += modifier not in ("", self._holding)
            self._holding = modifier
            self.pressed[self.window.terms.term] += 1
            driving.press(key)

    def objects_to(self, mention: Mention, shown: ConceptId) -> bool:
        """A line with no sense cannot be overlooked, since Enter does not confirm it."""
        return shown != self.truth[mention.key] and (not shown or self.draw.random() >= OVERLOOKED)

    def read_pages(self) -> None:
        self.press("Ctrl+2")
        driving.settle()
        while lines := self.page.lines:
            believed = [
                self.truth[x.mention.key] if self.objects_to(x.mention, x.suggested) else x.suggested
                for x in lines
            ]
            wrong = grouped((c, place) for place, c in enumerate(believed) if c != lines[place].suggested)
            for concept, places in sorted(wrong.items(), key=lambda pair: len(pair[1])):
                self.corrected += len(places)
                harmless = {place for place, own in enumerate(believed) if own == concept}
                self.press(*min(self.ways_to_select(set(places), harmless), key=len))
                self.choose_on_page(concept)
            self.press("Return")
            driving.settle()

    def ways_to_select(self, wrong: set[int], harmless: set[int]) -> Iterator[list[str]]:
        """Pick the lines one by one; or take the page or a group, and then drop and add lines."""

        def toggles(places: set[int]) -> list[str]:
            return [f"Shift+{LETTERS[place]}" for place in sorted(places)]

        page, desk, first = self.page, self.window.session.desk, min(wrong)
        undecided = {place for place, line in enumerate(page.lines) if is_open(desk, line.state)}
        yield [] if wrong == {page.place} else [LETTERS[first], *toggles(wrong - {first})]
        yield ["Ctrl+A", *toggles(undecided - harmless)]
        for group in page.groups:
            if inside := wrong.intersection(group):
                taken = undecided.intersection(group)
                going = [] if page.place in group else [LETTERS[min(inside)]]
                yield [*going, "*", *toggles((taken - harmless) | (wrong - taken))]

    def choose_on_page(self, concept: ConceptId) -> None:
        """Press the sense's digit. One that has none is reached with the arrows, backwards from the last."""
        legend = self.window.terms.legend
        if key := next(sense.key for sense in legend.senses if sense.concept.id == concept):
            self.press(key)
            return
        while not legend.sense or legend.sense.concept.id != concept:
            self.press("Left")
        self.press("Alt+Return")

    def choose_in_grid(self, concept: ConceptId) -> None:
        grid = self.window.annotate.grid
        if key := next(sense.key for sense in grid.shown.senses if sense.concept.id == concept):
            self.press(key)
            return
        row = [sense.concept.id for sense in grid.shown.ranked(grid.order)].index(concept)
        self.press(*["Down" if row > grid.row else "Up"] * abs(row - grid.row), "Shift+Return")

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
                self.choose_in_grid(self.truth[view.mention.key])
            else:
                self.press("Space")

    def right(self) -> float:
        gold = self.window.session.desk.gold()
        return sum(each.decision.concepts == (self.truth[each.mention.key],) for each in gold) / len(
            self.truth
        )


def simulate(answers: list[Answer], path: Path, seed: int, suggestion: str = "learned") -> dict[str, float]:
    draw, count = random.Random(seed), len(answers)
    unlabelled_project(path, draw.sample(answers, count), suggestion)
    with driving.shown(path) as window:
        curator = Curator(window, answers, draw)
        curator.read_pages()
        assert not window.session.desk.lists.tally()["open"]
        sizes = Counter(answer.mention.term for answer in answers)
        figures = {
            "keys_a_mention": curator.pressed.total() / count,
            "with_modifiers": (curator.pressed.total() + curator.held) / count,
            "mean_over_terms": statistics.mean(curator.pressed[term] / size for term, size in sizes.items()),
            **({"control": curator.pressed["control"] / sizes["control"]} if "control" in sizes else {}),
            "corrected": curator.corrected / count,
            "right_before_audit": curator.right(),
        }
        curator.audit()
        return figures | {
            "keys_with_audit": curator.pressed.total() / count,
            "right_after_audit": curator.right(),
        }


def answers_of(data: Path, name: str, *, even: bool) -> list[Answer]:
    if name not in MEDMENTIONS:
        return read_answers(data / "open-wsd" / name)
    chosen = commonest_ambiguous(
        read_answers(data / "corpora/medmentions-dev.pubtator.gz"), MEDMENTIONS[name]
    )
    return [answer for answer in chosen if not even or int(answer.mention.document.id) % 2 == 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("seeds", type=int, nargs="?", default=10)
    parser.add_argument("sets", nargs="*", default=[*SETS, *MEDMENTIONS])
    parser.add_argument("--no-reference", action="store_true", help="suggest without the reference gold")
    parser.add_argument(
        "--even", action="store_true", help="keep MedMentions' even PMIDs: no weights saw them"
    )
    options = parser.parse_args()
    suggestion = "learned:reference=false" if options.no_reference else "learned"
    deciding.GLANCE_SECONDS = 0  # this curator reads a page in no time
    with driving.scratch_home() as scratch:
        for name in options.sets:
            answers, began = answers_of(options.data, name, even=options.even), time.process_time()
            seeds = range(options.seeds)
            runs = [simulate(answers, scratch / f"{name}-{seed}.wsd", seed, suggestion) for seed in seeds]
            means = {figure: round(statistics.mean(run[figure] for run in runs), 4) for figure in runs[0]}
            report(
                name,
                mentions=len(answers),
                seeds=len(seeds),
                **means,
                cpu_s=round(time.process_time() - began),
            )


if __name__ == "__main__":
    program = application.prepare()
    main()
