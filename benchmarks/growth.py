"""Costs that must not grow with use: `python -m benchmarks.growth DATA [audit|undo ...]`.

`audit` has one term with many senses, each with a few gold mentions in real abstracts. `undo` takes back a long run
of decisions, and compares its first steps with its last. Needs the vocabulary `open` and the background `medline`.
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.long_document import joined
from benchmarks.measure import WSD_DESK, percentile_ms, report, timed_command
from wsd_desk import formats
from wsd_desk.desk import Choice, Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Mention

SENSES, PER_SENSE = (50, 500), 4
STEPS, COMPARED = 600, 50


def abstracts(data: Path) -> Iterator[AnnotatedDocument]:
    return formats.read(data / "corpora/medmentions-dev.pubtator.gz", formats.Report())


def one_term(desk: Desk, data: Path, count: int) -> Iterator[AnnotatedDocument]:
    """Make some concepts of a few abstracts each the senses of one term."""
    places, knowledge = defaultdict(dict), desk.knowledge()
    for each in abstracts(data):
        if knowledge.own_citations(each.document):  # which would need a profile of its own
            continue
        for match in desk.vocabulary.find(each.document.text):
            places[match.concepts[0]].setdefault(each.document, (match.start, match.end))
    senses = tuple(concept for concept, own in places.items() if len(own) >= PER_SENSE)[:count]
    for sense in senses:
        for document, span in islice(places[sense].items(), PER_SENSE):
            mention = Mention(document, (span,), "term", senses, "imported")
            yield AnnotatedDocument(document, (Answer(mention, Decision("any", (sense,))),))


def audit(data: Path, folder: Path) -> None:
    for count in SENSES:
        with Desk.create(folder / f"{count}.wsd", "a", vocabulary="open", background="medline") as desk:
            done = import_documents(desk, one_term(desk, data, count), "one term", as_gold=True)
            desk.refresh()
        timed_command("audit", [*WSD_DESK, "audit", desk.path], senses=count, mentions=done.decisions)


def time_steps(step: str, act: Callable[[], object], where: str) -> None:
    seconds = []
    for _ in range(STEPS):
        before = time.process_time()
        act()
        seconds.append(time.process_time() - before)
    first, last = (percentile_ms(each, 0.5) for each in (seconds[:COMPARED], seconds[-COMPARED:]))
    report(step, where=where, steps=STEPS, first_cpu_ms=first, last_cpu_ms=last)


def undo(data: Path, folder: Path) -> None:
    many = list(islice(abstracts(data), 50))
    for where, documents, mentions in (
        ("many abstracts", many, STEPS),
        ("a long document", [joined(data, 100_000)], STEPS),
        ("one abstract", many[:1], STEPS),
        ("one mention", many[:1], 1),
    ):
        with Desk.create(folder / f"{where}.wsd", "a", vocabulary="open") as desk:
            import_documents(desk, documents, where, as_gold=True)
            desk.refresh()
            changed = [answer.mention for answer in desk.gold()][:mentions]
            choices = (Choice(each, outcome=said) for said in cycle(("none", "unsure")) for each in changed)
            time_steps("decide", lambda desk=desk, choices=choices: desk.decide(next(choices)), where)
            time_steps("undo", desk.undo, where)
            time_steps("redo", desk.redo, where)


if __name__ == "__main__":
    for name in sys.argv[2:] or ("audit", "undo"):
        with tempfile.TemporaryDirectory() as scratch:
            {"audit": audit, "undo": undo}[name](Path(sys.argv[1]), Path(scratch))
