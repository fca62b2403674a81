"""Measure `annotate` on whole texts: precision, recall and F1 of exact span and id, against all the gold.

    python -m benchmarks.annotating DATA [--dev] [--finished N,N…] [ROW…]

Needs the vocabulary `open`, imported from DATA/open-rrf. Each row runs `import --as-gold` on its training files, and
`annotate --format pubtator` on the test texts. An id is right if it is spelled as in the corpus, composites included.
`--dev` leaves the test sets alone. `--finished` learns from only the first N training documents.

The shipped reference gold holds MedMentions' test half, so that row does without it. For the same reason `open` must
not borrow senses from a starter that rests on that half: see `benchmarks.starter.build_from_odd`.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.linking import ROWS, read
from benchmarks.measure import WSD_DESK, report, timed_command
from wsd_desk import formats
from wsd_desk.formats.corpora import pubtator
from wsd_desk.records import AnnotatedDocument

Mark = tuple[str, int, int, str, str]
"""A mark is a document's hash, a start and an end, an id and an entity type."""


def marks(documents: Iterable[AnnotatedDocument]) -> set[Mark]:
    return {
        (each.document.hash, answer.mention.start, answer.mention.end, spelled, label.entity_type)
        for each in documents
        for answer in each.answers
        for label in answer.decision.sources[-1:]
        for spelled in [label.identifier.strip().removeprefix("MESH:")]
    }


def figures(gold: set[Mark], found: set[Mark]) -> dict[str, float]:
    def right(fields: int) -> int:
        return len({mark[:fields] for mark in gold} & {mark[:fields] for mark in found})

    both = len(gold) + len(found)
    shares = {
        "precision": right(4) / max(len(found), 1),
        "recall": right(4) / len(gold),
        "f1": 2 * right(4) / both,
        "span_f1": 2 * right(3) / both,
        "right_type": right(5) / max(right(4), 1),
    }
    return {name: round(share, 4) for name, share in shares.items()}


def measure(
    row: str, train: Sequence[AnnotatedDocument], test: Sequence[AnnotatedDocument], work: Path
) -> None:
    gold, texts, project, out = (work / name for name in ("gold.txt", "texts.txt", "gold.wsd", "out.txt"))
    pubtator.write(train, gold)
    pubtator.write([AnnotatedDocument(each.document) for each in test], texts)
    command = [*WSD_DESK, "import", project, gold, "--as-gold", "--vocabulary", "open"]
    subprocess.run(command, check=True, capture_output=True)
    if row == "medmentions":
        subprocess.run(
            [*WSD_DESK, "columns", project, "--suggestion", "learned:reference=no"],
            check=True,
            capture_output=True,
        )
    command = [*WSD_DESK, "annotate", texts, "--project", project, "--out", out, "--format", "pubtator"]
    timed_command(f"{row}: train and annotate", command, documents=len(test))
    report(row, finished=len(train), **figures(marks(test), marks(formats.read(out, formats.Report()))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", default=["bc5cdr", "ncbi", "medmentions"])
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--finished", default="")
    options = parser.parse_intermixed_args()
    for row in options.rows:
        train, test = (read(options.data, names) for names in ROWS[row][options.dev])
        for size in map(int, options.finished.split(",")) if options.finished else [len(train)]:
            with tempfile.TemporaryDirectory() as work:
                measure(row, train[:size], test, Path(work))


if __name__ == "__main__":
    main()
