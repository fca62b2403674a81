"""How long a curator waits: at start-up, after a key, for an unseen abstract, and during other work.

python -m benchmarks.window DATA [DOCUMENTS ...]
python -m benchmarks.window DATA every-concept

It needs a display, and the vocabulary `open` and the background `medline`.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from benchmarks.driving import (
    KNOWLEDGE,
    PAGE_SECONDS,
    keys,
    likely_digit,
    pause,
    press,
    ranked,
    scratch_home,
    settle,
    shown,
    stalls,
    until,
)
from benchmarks.measure import percentile_ms, report, timed
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.shell import projects
from wsd_desk.gui.window import Window
from wsd_desk.records import AnnotatedDocument, Document
from wsd_desk.vocabulary import Highlights

MENTIONS_A_DOCUMENT = 10
DENSE_DOCUMENTS = 6

# The real command line, with a watcher that prints the time when the first grid and suggestion are on screen.
WATCHED = """
import os, sys, time
from wsd_desk.cli.app import main
from wsd_desk.gui.annotate.grid import Grid
paint, seen = Grid.paint_all, []
def watch(grid, painter):
    paint(grid, painter)
    if grid.shown.senses and not seen:
        seen.extend((time.time(), time.process_time()))
    if len(grid.shown.rankings) >= len(grid.shown.methods) > 0:
        print(*seen, time.time(), time.process_time(), flush=True)
        os._exit(0)
Grid.paint_all = watch
main()
"""


def start_up(step: str, *project: Path, times: int = 5, **figures: int) -> None:
    runs = []
    for _ in range(times):
        began = time.time()
        command = [sys.executable, "-c", WATCHED, *map(str, project), "--curator", "curator-a"]
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        usable, usable_cpu, ranked, ranked_cpu = map(float, printed.split())
        runs.append(
            {
                "usable_s": usable - began,
                "usable_cpu_s": usable_cpu,
                "ranked_s": ranked - began,
                "ranked_cpu_s": ranked_cpu,
            }
        )
    report(
        step, **{name: round(statistics.median(run[name] for run in runs), 2) for name in runs[0]}, **figures
    )


def citations(path: Path) -> Iterator[Document]:
    return (each.document for each in formats.read(path, formats.Report()))


def dense_documents(data: Path, desk: Desk) -> Iterator[AnnotatedDocument]:
    """The citations with the most mentions, enough of them to average ten, over and over with a new ending."""
    files = sorted((data / "medline").glob("*.xml.gz"))[:-1]
    counted = sorted(
        ((len(desk.finder.find(d)), d.hash, d) for path in files for d in citations(path)), reverse=True
    )
    chosen, total = [], 0
    for mentions, _, document in counted:
        total += mentions
        if total < MENTIONS_A_DOCUMENT * 1.02 * (len(chosen) + 1):
            break
        chosen.append(document)
    chosen.sort(key=lambda document: document.hash)
    for round_ in count():
        for place, old in enumerate(chosen):
            ending = (
                f"Kept cold, {round_}." if place % 2 else round_
            )  # a term with a mention in every other one
            yield AnnotatedDocument(
                Document(f"{old.text} {ending}", f"{round_ or ''}{old.id}", old.title_end)
            )


def unseen(window: Window, data: Path, **size: int) -> None:
    """From pasting an abstract to its first mention ranked by every method."""
    desk, seconds, busy = window.session.desk, [], []
    last = max((data / "medline").glob("*.xml.gz"))
    for document in islice((d for d in citations(last) if len(d.text) > 800 and desk.finder.find(d)), 40):
        QGuiApplication.clipboard().setText(document.text)
        before, began, cpu = window.annotate.document_state, time.perf_counter(), time.process_time()
        press("Ctrl+V")
        until(
            lambda before=before: (
                before and window.annotate.document_state.number != before.number and ranked(window)
            )
        )
        seconds.append(time.perf_counter() - began)
        busy.append(time.process_time() - cpu)
        settle()
    report(
        "paste an unseen abstract, to all ranked",
        p95_cpu_ms=percentile_ms(busy),
        p95_ms=percentile_ms(seconds),
        **size,
    )


def measure(data: Path, folder: Path, documents: int) -> None:
    path = folder / f"{documents}.wsd"
    with Desk.create(path, **KNOWLEDGE) as desk:
        import_documents(desk, islice(dense_documents(data, desk), documents), "abstracts")
        desk.refresh()
        size, commonest = (
            {"documents": documents, "mentions": desk.lists.tally().total()},
            desk.lists.terms()[0],
        )
    start_up("start on a project", path, **size)
    use(data, path, commonest.term, size)


def use(data: Path, path: Path, term: str, size: dict[str, int]) -> None:
    with shown(path) as window:
        keys("key to the next mention", lambda: likely_digit(window), 300, lambda: ranked(window), **size)
        unseen(window, data, **size)
        of_term = window.session.desk.lists.tally(term).total()
        with timed("open the Term view", term_mentions=of_term) as figures, stalls(figures):
            window.show_term(term)
            until(lambda: window.terms.page.lines)
        pause(1)
        keys(
            "confirm a page",
            "Return",
            20,
            lambda: window.terms.page.lines,
            PAGE_SECONDS,
            term_mentions=of_term,
        )
        window.show_view("Annotate")
        for step, work in (
            ("back up", lambda: projects.back_up(window.session)),
            ("search", lambda: window.sidebar.search.setText("cell")),
            (
                "import a file",
                lambda: importing.import_files(window.session, [max((data / "medline").glob("*.xml.gz"))]),
            ),
        ):
            with timed(step, **size) as figures, stalls(figures):
                work()
                settle()


def every_concept(data: Path, folder: Path) -> None:
    """Proofread the abstracts of BC5CDR's development set that have the most marks."""
    with Desk.create(folder / "dense.wsd", highlights=Highlights(every_concept=True), **KNOWLEDGE) as desk:
        counted = [
            (len(desk.finder.find(d)), d) for d in citations(data / "corpora" / "bc5cdr-dev.pubtator.gz")
        ]
        densest = sorted(counted, key=lambda each: -each[0])[:DENSE_DOCUMENTS]
        import_documents(desk, (AnnotatedDocument(document) for _, document in densest), "abstracts")
        desk.refresh()
    size = {"marks_a_document": round(statistics.mean(marks for marks, _ in densest))}
    with shown(desk.path) as window:
        view, seconds = window.annotate, []
        keys("key among many marks", lambda: likely_digit(window), 60, lambda: ranked(window), **size)
        for _ in range(DENSE_DOCUMENTS - 2):
            pause(1)
            settle()
            began = time.process_time()
            press("PgDown")
            until(lambda: all(mark.label or mark.obstacle for mark in view.text.marks))
            seconds.append(time.process_time() - began)
        report("next document, to every label", p95_cpu_ms=percentile_ms(seconds), **size)
        bar = view.text.verticalScrollBar()
        for place in (*range(0, bar.maximum(), bar.pageStep() // 2), bar.maximum()):
            bar.setValue(place)
            pause(deciding.GLANCE_SECONDS + 0.05)
        pause(1)
        settle()
        pause(deciding.GLANCE_SECONDS)
        keys("confirm a document", "Ctrl+Return", 1, **size)


if __name__ == "__main__":
    program = application.prepare()
    importing.plain.inform = lambda *_: None  # the summary of the import would wait for a click
    with scratch_home() as scratch:
        if sys.argv[2:] == ["every-concept"]:
            every_concept(Path(sys.argv[1]), scratch)
            sys.exit()
        start_up("first start, on the demo", times=1)
        start_up("start on the demo")
        for documents in map(int, sys.argv[2:] or (1_000, 100_000)):
            measure(Path(sys.argv[1]), scratch, documents)
