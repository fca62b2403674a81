"""Time the gold by concept, searching and mending, on about 100,000 real decisions.

Run `python -m benchmarks.mending $DATA`, with the vocabulary `open`. A second argument names a project to keep.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from wsd_desk import Desk, import_files, mending

CORPORA = "medmentions-dev", "bc5cdr-train", "bc5cdr-dev", "ncbi-disease-train", "ncbi-disease-dev"


def timed(step: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"| {step} | {time.process_time() - started:.2f} s |")


def measure(desk: Desk) -> None:
    desk.refresh()
    catalogue = mending.Catalogue(desk)
    timed("List the gold by concept, the first time", catalogue.concepts)
    old, new, *rest = catalogue.concepts()
    timed("Narrow that list", lambda: catalogue.concepts("canc"))
    timed("List the commonest concept's mentions", lambda: catalogue.places(old.id))
    timed("Search texts, concepts and notes", lambda: mending.DocumentSearch(catalogue, "cancer").documents())
    timed("Hide a sense of one term", lambda: mending.hide_sense(desk, "cold", "1"))
    desk.undo()
    desk.refresh()
    where = f"{old.mentions:,} mentions of {old.documents:,} documents"
    timed(f"Replace a concept in {where}", lambda: mending.replace_concept(desk, old.id, new.id))
    timed("Bring the lists up to date afterwards, in the background", desk.refresh)
    timed("Undo that replacement", desk.undo)
    print(f"{desk.lists.tally()['gold']:,} gold decisions, {len(rest) + 2:,} concepts")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(sys.argv[2]) if sys.argv[2:] else Path(folder, "mending.wsd")
        if not path.exists():
            with Desk.create(path, vocabulary="open") as made:
                import_files(
                    made, [Path(sys.argv[1], f"corpora/{c}.pubtator.gz") for c in CORPORA], as_gold=True
                )
        with Desk.open(path, "curator-a") as opened:
            measure(opened)
