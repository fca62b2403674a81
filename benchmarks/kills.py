"""Kills the process at seeded moments while it works, and checks each time that nothing was lost.

python -m benchmarks.kills [KILLS]
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import report
from tests import world
from wsd_desk import formats
from wsd_desk.desk import Desk, backgrounds, projects, vocabularies
from wsd_desk.desk.curating.addresses import address, mention_at
from wsd_desk.desk.exporting import export
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.project import schema
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

SIZE = 600  # documents in the project, and in each import or merge: enough for several transactions
LONGEST_WAIT = 0.5


def corpus(name: str) -> Iterator[AnnotatedDocument]:
    """Each document has one gold mention and two open ones."""
    for number in range(SIZE):
        document = Document(f"A cold in {name} {number}. The culture grew in the cold.", f"{name}-{number}")
        answer = Answer(Mention(document, ((2, 6),), "", ()), Decision("any", (world.COMMON_COLD,)))
        yield AnnotatedDocument(document, (answer,))


def a_later_format(db) -> None:
    for copy in range(30):
        db.execute(f"CREATE TABLE copy_{copy} AS SELECT * FROM entries")


# Each job yields once when it is ready, then what it has shown as done.


def deciding(folder: Path) -> Iterator[str]:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from wsd_desk.gui.window import Window

    application = QApplication([])
    window = Window(desk := Desk.open(folder / "project.wsd", "curator-a"))
    window.show()
    window.activateWindow()
    while not (window.annotate.mention and application.focusWidget()):
        application.processEvents()
    yield ""
    while mention := window.annotate.mention:
        QTest.keyClick(application.focusWidget(), "1")
        if window.annotate.mention != mention:
            yield address(desk, mention)
        application.processEvents()


def importing(folder: Path) -> Iterator[str]:
    desk = Desk.open(folder / "project.wsd")
    for number in count():
        yield f"import{number - 1}-0:2-6" if number else ""
        import_documents(desk, corpus(f"import{number}"), "more", as_gold=True)


def merging(folder: Path) -> Iterator[str]:
    desk = Desk.open(folder / "project.wsd")
    yield ""
    while True:
        merge(desk, [folder.parent / "other.wsd"])
        desk.undo()


def migrating(folder: Path) -> Iterator[str]:
    import sqlite_utils  # noqa: F401

    schema.STEPS.append(a_later_format)
    yield ""
    Desk.open(folder / "project.wsd")


def exporting(folder: Path) -> Iterator[str]:
    desk = Desk.open(folder / "project.wsd")
    while True:
        export(desk, folder / "gold.jsonl", overwrite=True)
        yield ""


def building_a_vocabulary(folder: Path) -> Iterator[str]:
    while True:
        vocabularies.import_vocabulary(folder.parent / "rrf", "world", overwrite=True)
        yield ""


def building_a_background(folder: Path) -> Iterator[str]:
    while True:
        backgrounds.build_background([folder.parent / "citations.xml"], "world", workers=1, overwrite=True)
        yield ""


JOBS: dict[str, Callable[[Path], Iterator[str]]] = {
    job.__name__: job
    for job in (
        deciding,
        importing,
        merging,
        migrating,
        exporting,
        building_a_vocabulary,
        building_a_background,
    )
}


def verify(job: str, folder: Path, shown: list[str]) -> None:
    with patch.object(schema, "STEPS", schema.STEPS + [a_later_format] * (job == "migrating")):
        assert projects.check(folder / "project.wsd") == []
        with Desk.open(folder / "project.wsd") as desk:
            gold = Counter(answer.decision.how for answer in desk.gold())
            assert (
                gold["adjudicated"] == len(desk.lists.document_numbers()) >= SIZE
                and gold["adjudicated"] % SIZE == 0
            )
            assert all(desk.mention_state(mention_at(desk, place)).gold for place in shown)
            assert not desk.missing and not desk.project.file.rows("SELECT * FROM unfinished")
    if job == "exporting":
        assert len(list(formats.read(folder / "gold.jsonl", formats.Report()))) == SIZE
    for listed in (vocabularies.list_vocabularies(), backgrounds.list_backgrounds()):
        assert {(each.name, each.problem) for each in listed} <= {("starter", ""), ("world", "")}


def run(kills: int, scratch: Path) -> Counter[str]:
    """Gives the kills of each job, and the decisions that had been shown as made. Raises if any was lost."""
    vocabularies.import_vocabulary(world.write_rrf(scratch / "rrf"), "world")
    backgrounds.build_background([world.write_pubmed_xml(scratch / "citations.xml")], "world", workers=1)
    for name in ("first", "other"):
        with Desk.create(scratch / f"{name}.wsd", vocabulary="world", background="world") as desk:
            import_documents(desk, corpus(name), name, as_gold=True)
    draw, counts = random.Random(0), Counter[str]()
    for number, job in enumerate(islice(cycle(JOBS), kills)):
        (folder := scratch / str(number)).mkdir()
        shutil.copy(scratch / "first.wsd", folder / "project.wsd")
        command = [sys.executable, "-m", "benchmarks.kills", job, folder]
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment, cwd=Path(__file__).parent.parent
        ) as child:
            assert child.stdout.readline() == "\n", f"{job} did not start"
            time.sleep(draw.uniform(0, LONGEST_WAIT))
            assert child.poll() is None, f"{job} failed"
            child.kill()
            shown = child.stdout.read().split()
        verify(job, folder, shown)
        counts.update({job: 1, "shown as made": len(shown)})
        shutil.rmtree(folder)
    return counts


if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in JOBS:
        for line in JOBS[sys.argv[1]](Path(sys.argv[2])):
            print(line, flush=True)
        time.sleep(60)  # until it is killed
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["WSD_DESK_HOME"] = scratch
            report("kills survived", **run(int(sys.argv[1]) if sys.argv[1:] else 200, Path(scratch)))
