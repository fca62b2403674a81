"""How long an adjudicator waits, and how often the majority is right: `python -m benchmarks.adjudication DATA [N]`.

Three simulated curators give the gold of N abstracts of BC5CDR with errors, and their files are imported. It needs a
display, and the vocabulary `open` and the background `medline`.
"""

import random
import sys
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from benchmarks.driving import KNOWLEDGE, PAGE_SECONDS, keys, press, scratch_home, settle, shown, until
from benchmarks.measure import report, timed
from wsd_desk import formats
from wsd_desk.desk import Desk, reviewing
from wsd_desk.desk.curating.editing import moved_span
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.records import AnnotatedDocument, Decision, overlap

CURATORS = "curator-a", "curator-b", "curator-c"
MISSED, RESIZED, MISTAKEN = 0.04, 0.05, 0.06


def corpus(data: Path, count: int) -> list[AnnotatedDocument]:
    files = (data / "corpora" / f"bc5cdr-{part}.pubtator.gz" for part in ("dev", "train", "test"))
    return list(islice(chain.from_iterable(formats.read(path, formats.Report()) for path in files), count))


def with_errors(desk: Desk, gold: AnnotatedDocument, curator: str) -> AnnotatedDocument:
    """A curator misses single mentions. A wrong span or a neighbouring concept they repeat through an abstract."""
    chance, answers = random.Random(f"{curator} {gold.document.id}"), []
    for answer in gold.answers:
        mention, decision = answer.mention, answer.decision
        habit = random.Random(f"{curator} {gold.document.id} {mention.text.lower()}")
        error, ends = habit.random(), habit.choice([(-1, 0), (0, 1), (1, 0)])
        if error < RESIZED and (span := moved_span(mention, *ends)):
            taken = (each.mention.spans for each in (*gold.answers, *answers) if each is not answer)
            if not any(overlap(spans, (span,)) for spans in taken):
                mention = replace(mention, spans=(span,))
        elif error < RESIZED + MISTAKEN:
            offered = desk.candidates.completed(
                desk.finder.mention_at(gold.document, mention.spans[0])
            ).candidates
            right = {concept.id for code in decision.concepts if (concept := desk.resolve(code))}
            others = [id_ for id_ in offered if id_ not in right][:2]
            decision = (
                Decision("any", (habit.choice(others),), sources=decision.sources) if others else decision
            )
        if chance.random() > MISSED:
            answers.append(replace(answer, mention=mention, decision=decision))
    return replace(gold, answers=tuple(answers))


def make_project(path: Path, gold: list[AnnotatedDocument]) -> None:
    with Desk.create(path, "lead", **KNOWLEDGE) as desk:
        files = {curator: [with_errors(desk, each, curator) for each in gold] for curator in CURATORS}
        for curator, documents in files.items():
            import_documents(desk, documents, curator, curator=curator)
        desk.refresh()


def time_keys(path: Path) -> None:
    with shown(path) as window:
        window.session.desk.curator = "lead"
        with timed("open Review, to the first dispute"):
            press("Ctrl+4")
            until(lambda: window.review.adjudication.case)
        with timed("list every case"):
            settle()
        view, cases = window.review.adjudication, len(window.review.panel.cases)
        keys("settle", lambda: view.grid.shown.senses[0].key, 40, disputes=cases)
        keys("skip", "Space", 20, disputes=cases)
        keys("settle a page", "Ctrl+Return", 5, gap=PAGE_SECONDS, disputes=cases)


def accept_all(path: Path, gold: list[AnnotatedDocument]) -> None:
    with Desk.open(path, "lead") as desk:
        with timed("agreement") as figures:
            team = reviewing.agreement(desk)
            figures.update(observed=team.overall.observed, span_f1=team.spans.span_f1)
        cases = reviewing.disputes(desk) + reviewing.disputes(desk, "waiting")
        with timed("accept every majority", cases=len(cases)) as figures:
            result = reviewing.accept_majority(desk, cases)
        right = {answer.mention.key: answer.decision.concepts for each in gold for answer in each.answers}

        def is_right(option: reviewing.Option) -> bool:
            return bool(option.answers) and all(
                answer.mention.key in right
                and set(answer.decision.concepts)
                == {
                    known.id if (known := desk.resolve(c, answer.mention.candidates)) else c
                    for c in right[answer.mention.key]
                }
                for answer in option.answers
            )

        correct = sum(is_right(case.majority) for case in result.settled if case.majority)
        report("majorities", settled=len(result.settled), right=correct, left=len(result.left))


if __name__ == "__main__":
    with scratch_home() as folder:
        application.prepare()
        abstracts = corpus(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 500)
        with timed("import three curators", abstracts=len(abstracts)):
            make_project(folder / "team.wsd", abstracts)
        time_keys(folder / "team.wsd")
        accept_all(folder / "team.wsd", abstracts)
