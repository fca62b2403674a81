"""Evaluation on 35,000 mentions of 200 terms: `python -m benchmarks.evaluation DATA [FOLDER [STEP]]`.

Needs the vocabulary `open` and the background `medline`. Each term joins two common concepts of real
abstracts, so the figures say how long evaluation takes and nothing about accuracy. Every evaluated PMID is
in the background, which is the slowest case. The project is kept in FOLDER, if given, for the next run.
The steps are `import`, `command` and `view`. The import is timed whenever the project is made. The step
`medmentions` imports MedMentions' dev set instead, and times the view on that.
"""

import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.measure import WSD_DESK, percentile_ms, report, timed, timed_command
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents, refresh_on_cores
from wsd_desk.gui import tasks
from wsd_desk.gui.window import Window
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Mention

TERMS, PER_TERM, DECISIONS = 200, 175, 10


def made_up_gold(desk: Desk, data: Path) -> Iterator[AnnotatedDocument]:
    places = defaultdict(dict)
    for path in sorted((data / "medline").glob("*.xml.gz")):
        for each in formats.read(path, formats.Report()):
            for match in desk.vocabulary.find(each.document.text):
                if len(match.concepts) == 1:
                    places[match.concepts[0]][each.document] = match.start, match.end
    concepts = sorted(places, key=lambda concept: -len(places[concept]))[: 2 * TERMS][::-1]
    used = set()
    for number in range(TERMS):
        senses = tuple(concepts[2 * number : 2 * number + 2])
        for sense, quota in zip(senses, (PER_TERM // 2, PER_TERM - PER_TERM // 2), strict=True):
            for document in sorted(places[sense], key=lambda d: (d in used, d.hash))[:quota]:
                used.add(document)
                mention = Mention(document, (places[sense][document],), f"term-{number}", senses, "imported")
                yield AnnotatedDocument(document, (Answer(mention, Decision("any", (sense,))),))


def in_the_window(desk: Desk, terms: list[str]) -> None:
    """Time the Evaluate view's first figures, and those after a decision that is its document's first gold."""
    application = QApplication([])
    window = Window(desk)
    window.resize(1366, 768)
    window.show()
    window.show_view("Evaluate")
    view, pauses = window.views["Evaluate"], []

    def server_seconds() -> float:
        seconds = 0.0
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):  # a worker that has ended counts as its parent's child
                seconds += sum(child.cpu_times()[:4])
        return seconds

    def wait(busy: Callable[[], bool]) -> tuple[float, float]:
        started = time.perf_counter(), server_seconds()
        while busy():
            before = time.thread_time()
            application.processEvents()
            pauses.append(time.thread_time() - before)
            time.sleep(0.01)
        return time.perf_counter() - started[0], server_seconds() - started[1]

    def decide(choice: Choice) -> tuple[float, float]:
        desk.decide(choice, "adjudicated")
        application.processEvents()
        return wait(lambda: view.stale)

    began, shown = (time.perf_counter(), server_seconds()), set()
    while not view.results or view.results.waiting:
        wait(lambda: not view.results or len(view.results.methods) - len(view.results.waiting) == len(shown))
        arrived = [method for method in view.results.methods if method not in {*shown, *view.results.waiting}]
        shown.update(arrived)
        wall, cpu = time.perf_counter() - began[0], server_seconds() - began[1]
        report("figures", methods=arrived, after_wall_s=round(wall, 1), after_server_cpu_s=round(cpu, 1))
    wall, cpu = wait(tasks.busy)
    report("linking", wall_s=round(wall, 1), server_cpu_s=round(cpu, 1), mentions=view.results.mentions)
    times = []
    for term in terms:
        answer = next(desk.gold(term))
        decide(Choice(answer.mention, outcome="none"))
        wait(tasks.busy)
        times.append(decide(Choice(answer.mention, answer.decision.concepts)))
    for name, seconds in zip(("wall", "server CPU"), zip(*times, strict=True), strict=bool(terms)):
        report(
            f"figures after one decision, {name}",
            median_ms=percentile_ms(seconds, 0.5),
            worst_ms=percentile_ms(seconds, 1),
        )
    for page in range(view.pages.count()):
        view.pages.setCurrentIndex(page)
        wall, cpu = wait(tasks.busy)
        report(f"page: {view.pages.tabText(page)}", wall_s=round(wall, 2), server_cpu_s=round(cpu, 2))
    report("longest work on the GUI thread", cpu_ms=percentile_ms(pauses, 1))
    window.close()


def medmentions(data: Path, project: Path) -> None:
    corpus, knowledge = (
        data / "corpora/medmentions-dev.pubtator.gz",
        ("--vocabulary=open", "--background=medline"),
    )
    timed_command("import", [*WSD_DESK, "import", project, corpus, "--as-gold", *knowledge])
    with Desk.open(project, "curator-a") as desk:
        in_the_window(desk, [])


def main(data: Path, folder: Path, steps: list[str]) -> None:
    if "medmentions" in steps:
        medmentions(data, folder / "medmentions.wsd")
        return
    project = folder / "evaluation.wsd"
    if not project.exists():
        with Desk.create(project, "curator-a", vocabulary="open", background="medline") as desk:
            gold = list(made_up_gold(desk, data))
            with timed("import", mentions=len(gold)):
                import_documents(desk, gold, "made-up gold", as_gold=True)
            with timed("find the terms of the same documents, and index them") as figures:
                refresh_on_cores(desk)
                figures["mentions"] = desk.lists.tally().total()
    with Desk.open(project, "curator-a") as desk:
        desk.refresh()
        if "command" in steps:
            timed_command("evaluate, the default methods", [*WSD_DESK, "evaluate", project, "--json"])
        if "view" in steps:
            in_the_window(desk, [f"term-{n}" for n in random.Random(0).sample(range(TERMS), DECISIONS)])


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        main(
            Path(sys.argv[1]),
            Path(sys.argv[2] if sys.argv[2:] else scratch),
            sys.argv[3:] or ["command", "view"],
        )
