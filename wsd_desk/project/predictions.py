"""Other systems' predictions, stored as imports that hold no decision."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from wsd_desk.iterables import chunks
from wsd_desk.project.batches import batch
from wsd_desk.project.entries import Slot, spans_subject, standing, subject_spans
from wsd_desk.project.store import Project
from wsd_desk.records import Prediction

_CHUNK = 20_000


def systems(project: Project) -> dict[str, int]:
    """How many predictions each system has."""
    return {
        about["system"]: about["count"] for about in project.values("import").values() if "system" in about
    }


def read(project: Project, system: str, document: str) -> list[Prediction]:
    return [
        Prediction(document, subject_spans(spans), concept, score)
        for entry in standing(project.entries(Slot("prediction", system, document)))
        for spans, concept, score in entry.value
    ]


def add(
    project: Project,
    who: str,
    system: str,
    predictions: Iterable[Prediction],
    then: Callable[[], object] = bool,
) -> int:
    """Store a system's predictions in place of its earlier ones, and count them. `then` writes in the same action."""
    count = 0
    with batch(project, "import", who) as writing:
        for chunk in chunks(predictions, _CHUNK):
            rows: dict[int, list[Any]] = defaultdict(list)
            numbers = {hash_: project.number(hash_) for hash_ in {p.document_hash for p in chunk}}
            for p in chunk:
                rows[numbers[p.document_hash] or 0].append(
                    (spans_subject(p.spans), p.concept, float(p.score))
                )
            for number, document in project.documents(rows):
                writing.add(document, [writing.entry("prediction", system, rows[number])])
                count += len(rows[number])
        if count:
            about = {"name": f"Predictions of {system}", "system": system, "count": count}
            earlier = _imports(project, system)
            with writing.finishing(f"import the predictions of {system}", about) as writer:
                for id_ in earlier:
                    writer.set(Slot("import", id_), None)
                then()
    return count


def remove(project: Project, who: str, system: str) -> None:
    with project.action(who, f"remove the predictions of {system}") as writer:
        for id_ in _imports(project, system):
            writer.set(Slot("import", id_), None)


def _imports(project: Project, system: str) -> list[str]:
    return [id_ for id_, about in project.values("import").items() if about.get("system") == system]
