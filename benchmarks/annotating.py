"""Measure `annotate` on whole texts: precision, recall and F1 of exact span and concept, against all the gold.

    python -m benchmarks.annotating DATA [--dev] [--finished N,N…] [ROW…]

Needs the vocabulary `open`, imported from DATA/open-rrf. Each row imports its training and its test files as the gold
of two projects, and times `annotate` on the test texts. `evaluate` then scores the output as an imported system.
`--dev` leaves the test sets alone. `--finished` learns from only the first N training documents.

The shipped reference gold holds MedMentions' test half, so that row does without it. For the same reason `open` must
not borrow senses from a starter that rests on that half: see `benchmarks.starter.build_from_odd`.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.linking import ROWS, gold_projects, method_of, read
from benchmarks.measure import WSD_DESK, report, timed_command
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.predictions import import_predictions, spec_for
from wsd_desk.formats.corpora import pubtator
from wsd_desk.records import AnnotatedDocument, MentionKey


def entity_types(documents: Iterable[AnnotatedDocument]) -> dict[MentionKey, str]:
    answers = (answer for each in documents for answer in each.answers if answer.decision.sources)
    return {answer.mention.key: answer.decision.sources[-1].entity_type for answer in answers}


def measure(row: str, train: Sequence[AnnotatedDocument], test: Sequence[AnnotatedDocument]) -> None:
    method, spec = method_of(row), spec_for("annotate")
    with gold_projects(train, test) as (project, test_set):
        texts, out = project.with_name("texts.txt"), project.with_name("out.txt")
        pubtator.write([AnnotatedDocument(each.document) for each in test], texts)
        options = "--project", project, "--method", method, "--out", out, "--format", "pubtator"
        timed_command(
            f"{row}: train and annotate", [*WSD_DESK, "annotate", texts, *options], documents=len(test)
        )
        gold, marked = entity_types(test), entity_types(formats.read(out, formats.Report()))
        with Desk.open(test_set, "curator-a") as desk:
            import_predictions(desk, out, "annotate")
            linking = evaluate(desk, [spec], linking=[spec]).linking
    assert linking
    shown = {
        key: round(linking.figure(spec, key) or 0, 4) for key in ("precision", "recall", "f1", "span_f1")
    }
    typed = [gold[key] == marked[key] for key in gold.keys() & marked.keys()]
    report(row, finished=len(train), **shown, right_type=round(sum(typed) / len(typed), 4))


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
            measure(row, train[:size], test)


if __name__ == "__main__":
    main()
