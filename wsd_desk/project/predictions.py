"""Other systems' predictions, stored as imports that hold no decision."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks
from wsd_desk.project.batches import batch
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
        if not (imports := _imports(project, system)):
            raise DeskError(
                f"“{system}” came in as proposals, with their documents. Remove that import instead."
            )
        for id_ in imports:
            writer.set(Slot("import", id_), None)


def _imports(project: Project, system: str) -> list[str]:
    return [id_ for id_, about in project.values("import").items() if about.get("system") == system]
