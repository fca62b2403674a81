"""Other systems' predictions, stored as imports that hold no decision."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache

from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks, grouped
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import Slot, spans_subject, standing, subject_spans
from wsd_desk.project.store import Project
from wsd_desk.records import Prediction

_CHUNK = 20_000


def systems(project: Project) -> dict[str, int]:
    """Count each system's predictions, with those that came as proposals."""
    counts: Counter[str] = Counter()
    for about in project.values("import").values():
        if name := about.get("system") or about.get("tagger"):
            counts[name] += about["count"]
    return counts


def read(project: Project, system: str, document: str) -> list[Prediction]:
    rows = [row for e in standing(project.entries(Slot("prediction", system, document))) for row in e.value]
    for entry in standing(project.entries(Slot("proposal", system, document))):
        rows += [
            (spans, *scored) for spans, value in entry.value.items() for scored in value["scores"].items()
        ]
    return [Prediction(document, subject_spans(spans), concept, score) for spans, concept, score in rows]


def add(
    project: Project,
    who: str,
    name: str,
    predictions: Iterable[tuple[str, Prediction]],
    then: Callable[[list[str]], object] = bool,
) -> dict[str, int]:
    """Store each system's predictions in place of its earlier ones, and count them.

    Each system is an import of its own, but all are one action, called after `name`, in which `then` writes too.
    """
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        begun = cache(lambda system: stack.enter_context(batch(project, "import", who)))
        for chunk in chunks(predictions, _CHUNK):
            for system, own in grouped(chunk).items():
                counts[system] += _write(begun(system), system, own)
        for system in counts:
            begun(system).flush()
        if counts := +counts:
            with project.action(who, label := f"import the predictions of {name}") as writer:
                for system, count in counts.items():
                    for id_ in _imports(project, system):
                        writer.set(Slot("import", id_), None)
                    about = {"name": f"Predictions of {system}", "system": system, "count": count}
                    begun(system).finish(label, about)
                then(list(counts))
    return dict(counts)


def _write(writing: Batch, system: str, predictions: list[Prediction]) -> int:
    project, count = writing.project, 0
    by_hash = grouped(
        (p.document_hash, (spans_subject(p.spans), p.concept, float(p.score))) for p in predictions
    )
    rows = {project.number(hash_) or 0: own for hash_, own in by_hash.items()}
    for number, document in project.documents(rows):
        writing.add(document, [writing.entry("prediction", system, rows[number])])
        count += len(rows[number])
    return count


def remove(project: Project, who: str, system: str) -> None:
    with project.action(who, f"remove the predictions of {system}") as writer:
        if not (imports := _imports(project, system)):
            raise DeskError(
                f"“{system}” came in as proposals, with their documents. Remove that import instead."
            )
        for id_ in imports:
            writer.set(Slot("import", id_), None)


def _imports(project: Project, system: str) -> list[str]:
    return [id_ for id_, about in project.values("import").items() if about.get("system") == system]
