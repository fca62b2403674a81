"""How long a curator waits in the Term view, on a term of 50,000 mentions: `python -m benchmarks.term_view DATA`.

The texts are real abstracts in which "the" has become "cold". It needs what `benchmarks.window` needs.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.driving import KNOWLEDGE, press, scratch_home, settle, shown, stalls, until
from benchmarks.measure import timed
from benchmarks.window import citations
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.gui.annotate import deciding
from wsd_desk.records import AnnotatedDocument, Document
from wsd_desk.vocabulary import Highlights

MENTIONS = 50_000
STEPS = (
    ("open the view", "Ctrl+2"),
    ("select the page", "Ctrl+A"),
    ("decide the selection", "2"),
    ("turn to a page that has learned from it", "Return"),
    ("confirm a page", "Return"),
    ("sort for the first time", "]"),
    ("sort by the other side", "["),
    ("filter", "}"),
)


def documents(data: Path) -> Iterator[AnnotatedDocument]:
    count = 0
    for old in (each for path in sorted((data / "medline").glob("*.xml.gz")) for each in citations(path)):
        if count >= MENTIONS:
            return
        count += old.text.count(" the ")
        yield AnnotatedDocument(Document(old.text.replace(" the ", " cold "), old.id))


def measure(data: Path, path: Path) -> None:
    with Desk.create(path, highlights=Highlights(wanted=frozenset({"cold"})), **KNOWLEDGE) as desk:
        import_documents(desk, documents(data), "abstracts")
        desk.refresh()
        size = {"mentions": desk.lists.tally("cold").total(), "documents": len(desk.lists.document_numbers())}
    with shown(path) as window:
        for step, key in STEPS:
            with timed(step, **size) as figures, stalls(figures):
                press(key)
                until(lambda: window.terms.page.lines)
            settle()


if __name__ == "__main__":
    program = application.prepare()
    deciding.GLANCE_SECONDS = 0
    with scratch_home() as scratch:
        measure(Path(sys.argv[1]), scratch / "cold.wsd")
