"""Projects at the usual size and at ten times it: import, lists, deciding, undo, split, merge, backup, check.

python -m benchmarks.projects DATA [DOCUMENTS ...]
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

from benchmarks.measure import percentile_ms, report, timed
from wsd_desk import formats
from wsd_desk.desk import Desk, projects, queues, reviewing
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.records import AnnotatedDocument, Document, Mention


def abstracts(data: Path) -> Iterator[AnnotatedDocument]:
    """The citations of DATA/medline over and over, each time with a different last word."""
    for round_ in count():
        for path in sorted((data / "medline").glob("*.xml.gz")):
            for read in formats.read(path, formats.Report()):
                old = read.document
                yield AnnotatedDocument(
                    Document(f"{old.text} {round_}", f"{round_ or ''}{old.id}", old.title_end)
                )


def latency(step: str, act: Callable[[], object], times: int = 20, **figures: int) -> None:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        act()
        seconds.append(time.perf_counter() - start)
    report(step, p95_ms=percentile_ms(seconds), **figures)


def any_choice(mention: Mention, draw: random.Random) -> Choice:
    """A short form that its text defines may have no candidates."""
    return (
        Choice(mention, draw.choice(mention.candidates))
        if mention.candidates
        else Choice(mention, outcome="none")
    )


def measure(data: Path, folder: Path, documents: int) -> None:
    size, draw = {"documents": documents}, random.Random(0)
    with Desk.create(folder / "lead.wsd", "curator-a") as desk:
        with timed("import, with terms found", **size) as figures:
            import_documents(desk, islice(abstracts(data), documents), "abstracts")
            desk.refresh()
            figures["mentions"] = desk.lists.tally().total()
        latency("open", lambda: Desk.open(desk.path).close(), 5, **size)
        latency("list terms", desk.lists.terms, **size)
        latency(
            "search the text",
            lambda: desk.lists.document_numbers(draw.choice(["cell", "hyperten", "rat liver"])),
            **size,
        )

        def decide_next() -> None:
            (mention,) = queues.upcoming(desk, draw.choice(["reading", "term", "random"]))
            desk.decide(any_choice(mention, draw))

        latency("next mention and decide", decide_next, 200, **size)
        latency("undo", desk.undo, **size)
        with timed("split in two, blind", **size):
            parts = split(desk, ["curator-b", "curator-c"], folder / "parts", blind_share=1)
        for part in parts:
            with Desk.open(part.path, part.curator) as own:
                own.refresh()
                mentions = queues.upcoming(own, "random", None, documents // 2)
                for start in range(0, len(mentions), 500):
                    own.decide(
                        [any_choice(mention, draw) for mention in mentions[start : start + 500]],
                        "bulk",
                    )
        with timed("merge", decisions=documents, **size):
            merge(desk, [part.path for part in parts])
        with timed("agreement", **size):
            reviewing.agreement(desk)
        with timed("backup", **size, mib=desk.path.stat().st_size >> 20):
            projects.back_up(desk)
    with timed("check", **size):
        assert not projects.check(desk.path)


if __name__ == "__main__":
    for documents in map(int, sys.argv[2:] or (5_000, 50_000)):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["WSD_DESK_HOME"] = scratch
            measure(Path(sys.argv[1]), Path(scratch), documents)
