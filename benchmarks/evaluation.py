"""Evaluation on 35,000 mentions of 200 terms: `python -m benchmarks.evaluation DATA [FOLDER]`.

Needs the vocabulary `open` and the background `medline`. Each term joins two common concepts of real
abstracts, so the figures say how long evaluation takes and nothing about accuracy. Every evaluated PMID is
in the background, which is the slowest case. The project is kept in FOLDER, if given, for the next run.
"""

import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import WSD_DESK, percentile_ms, report, timed, timed_command
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.evaluating import Study
from wsd_desk.desk.importing import import_documents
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


def refreshes(desk: Desk) -> None:
    """Decide a mention as the first gold of its document, and time the figures that follow."""
    study, chance = Study(desk, desk.settings.columns), random.Random(0)
    with timed("first evaluation, the default columns") as figures:
        figures["mentions"] = len(study.refresh())
        figures["methods"] = list(study.summary.figures.methods)
    wall, cpu = [], []
    for answer in chance.sample(list(study.evaluation.answers), DECISIONS):
        desk.decide(Choice(answer.mention, outcome="none"), "adjudicated")
        study.refresh()
        desk.decide(Choice(answer.mention, answer.decision.concepts), "adjudicated")
        started = time.perf_counter(), time.process_time()
        study.refresh()
        assert study.summary.tables
        wall.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
    report(
        "refresh after one decision",
        worst_ms=percentile_ms(wall, 1),
        worst_cpu_ms=percentile_ms(cpu, 1),
        median_cpu_ms=percentile_ms(cpu, 0.5),
    )


def main(data: Path, folder: Path) -> None:
    project = folder / "evaluation.wsd"
    if not project.exists():
        with Desk.create(project, "curator-a", vocabulary="open", background="medline") as desk:
            import_documents(desk, made_up_gold(desk, data), "made-up gold", as_gold=True)
    with Desk.open(project, "curator-a") as desk:
        desk.refresh()
        refreshes(desk)
    timed_command("evaluate, the default methods", [*WSD_DESK, "evaluate", project, "--json"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
