"""One annotated document at several lengths: `python -m benchmarks.long_document DATA [KILOBYTES ...]`.

The document is BC5CDR's training abstracts joined into one. It comes in as gold, as a curator's work, and as
text in which terms are found. Suggest, import, export, check and merge should take time in proportion to its
length, and a change to one mention the same time at any length. Needs the vocabulary `open` and the background
`medline`.
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.measure import percentile_ms, report, timed
from wsd_desk import formats
from wsd_desk.desk import Choice, Desk, curating, projects
from wsd_desk.desk.exporting import export
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.suggesting import Suggester
from wsd_desk.records import AnnotatedDocument, Document, Mention

WAYS: dict[str, dict[str, Any]] = {
    "gold": {"as_gold": True},
    "curator": {"curator": "curator-b"},
    "found": {},
}
CHANGES = 10


def joined(data: Path, characters: int) -> AnnotatedDocument:
    """Make one annotated document of so many characters, with an abstract in each paragraph."""
    texts, placed, length = [], [], 0
    for each in cycle(formats.read(data / "corpora/bc5cdr-train.pubtator.gz", formats.Report())):
        if length >= characters:
            break
        placed += [(answer, length) for answer in each.answers]
        texts.append(each.document.text)
        length += len(each.document.text) + 1
    document = Document("\n".join(texts), "1")
    answers = []
    for answer, shift in placed:
        spans = tuple((start + shift, end + shift) for start, end in answer.mention.spans)
        answers.append(replace(answer, mention=replace(answer.mention, document=document, spans=spans)))
    return AnnotatedDocument(document, tuple(answers))


def changes(desk: Desk, mentions: list[Mention]) -> dict[str, float]:
    """Give the median CPU milliseconds of each kind of change to one mention."""
    seconds = defaultdict(list)

    def step(name: str, act: Callable[..., Any], *arguments: object) -> Any:
        before = time.process_time()
        result = act(*arguments)
        seconds[name].append(time.process_time() - before)
        return result

    def as_the_window(mention: Mention) -> None:
        seen = desk.mention_state(mention)
        curating.decide(desk, Choice(mention, outcome="unsure", seen=seen))
        desk.document_state(mention.document)

    for mention in mentions[:: len(mentions) // CHANGES][:CHANGES]:
        step("decide", desk.decide, Choice(mention, outcome="none"))
        step("undo", desk.undo)
        step("redo", desk.redo)
        step("as_the_window", as_the_window, mention)
        step("candidates", desk.candidates.of, mention)
        moved = step("resize", desk.resize, mention, (mention.start, mention.end + 3))
        step("remove", desk.remove_mention, moved)
        step("add", desk.add_mention, mention.document, (mention.end + 4, mention.end + 9))
    return {f"{name}_ms": percentile_ms(each, 0.5) for name, each in seconds.items()}


def measure(annotated: AnnotatedDocument, folder: Path, way: str) -> None:
    size = {"way": way, "kB": len(annotated.document.text) // 1000}
    path, copy = folder / "long.wsd", folder / "copy.wsd"
    with Desk.create(path, "curator-a", vocabulary="open") as desk:
        with timed("import", **size) as figures:
            import_documents(desk, [annotated], "long", **WAYS[way])
            desk.refresh()
            figures["mentions"] = desk.lists.tally().total()
        shutil.copy(path, copy)
        report("one change", **size, **changes(desk, desk.mentions(annotated.document)))
        with timed("export", **size):
            export(desk, folder / "long.jsonl", "jsonl")
    with timed("check", **size):
        assert not projects.check(path)
    with Desk.open(copy, "curator-a") as desk, timed("merge", **size):
        merge(desk, [path])


def suggest(document: Document) -> None:
    with timed("suggest", kB=len(document.text) // 1000) as figures:
        figures["mentions"] = sum(1 for _ in Suggester((), "open", "medline").documents(document))


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[2:] or (100, 1000)))
    for kilobytes in sizes:
        suggest(joined(Path(sys.argv[1]), 1000 * kilobytes).document)
    for way in WAYS:
        for kilobytes in sizes:
            with tempfile.TemporaryDirectory() as scratch:
                measure(joined(Path(sys.argv[1]), 1000 * kilobytes), Path(scratch), way)
