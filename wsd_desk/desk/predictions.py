"""Other systems' predictions become columns of a project. They never become gold."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.predictions import StatedPrediction, read_predictions
from wsd_desk.methods import registry
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project import predictions as stored
from wsd_desk.records import Document, Prediction

_NAME = re.compile(r"\w[\w.+-]{0,39}")


@dataclass(frozen=True, slots=True)
class ImportedPredictions:
    """This says how many predictions came in, with remarks on what was left out."""

    system: str
    count: int
    remarks: list[str]

    def lines(self) -> list[str]:
        what = counted(self.count, "prediction")
        return [f"Imported {what} as the method {spec_for(self.system)}.", *self.remarks]


def spec_for(system: str) -> str:
    """Return the spec of the method that shows a system's predictions."""
    return f"{registry.IMPORTED}:system={system}"


def systems(desk: Desk) -> dict[str, int]:
    """Return the imported systems, with how many predictions each has."""
    return {name: count for name, count in stored.systems(desk.project).items() if _NAME.fullmatch(name)}


def suggested_name(path: Path) -> str:
    return "-".join(re.findall(r"\w+", path.name.partition(".")[0]))[:40] or "system"


def checked_name(system: str) -> str:
    if not _NAME.fullmatch(system):
        raise DeskError(f"A system's name is up to 40 letters, digits, dots and hyphens, not “{system}”.")
    return system


def add_column(desk: Desk, system: str) -> None:
    """Show a system's predictions beside the methods."""
    if spec_for(system) not in desk.settings.columns:
        desk.configure(columns=(*desk.settings.columns, spec_for(system)))


def import_predictions(
    desk: Desk, path: Path | str, system: str = "", progress: Progress = silent, encoding: str = ""
) -> ImportedPredictions:
    """Store a file's predictions in place of the system's earlier ones, and add its column, as one step of undo."""
    path, report = Path(path), Report(encoding=encoding)
    system = checked_name(system.strip() or suggested_name(path))
    if not path.exists():
        raise DeskError(f"{path}: no such file.")
    placed = _placed(desk, read_predictions(path, report, progress), partial(report.remark, file=path))
    count = stored.add(desk.project, desk.curator, system, placed, then=partial(add_column, desk, system))
    if not count:
        problem = f"{path}: has no predictions about this project's documents."
        raise DeskError("\n".join([problem, *report.lines()]))
    return ImportedPredictions(system, count, report.lines())


def remove_predictions(desk: Desk, system: str) -> None:
    """Remove a system's predictions and its columns, as one step of undo."""
    if system not in systems(desk):
        held = ", ".join(systems(desk)) or "none"
        raise DeskError(f"{desk.path} has no predictions of “{system}”. Its systems: {held}.")
    kept = tuple(spec for spec in desk.settings.columns if not f"{spec}:".startswith(f"{spec_for(system)}:"))
    with desk.action(f"remove the predictions of {system}"):
        stored.remove(desk.project, desk.curator, system)
        if kept != desk.settings.columns:
            desk.configure(columns=kept or (desk.settings.suggestion,))


def _placed(desk: Desk, stated: Iterable[StatedPrediction], remark: partial[None]) -> Iterator[Prediction]:
    documents = lru_cache(maxsize=1024)(partial(_documents, desk))
    mentions = lru_cache(maxsize=1024)(
        lambda document: [s.mention for s in desk.document_state(document).states.values()]
    )
    senses, resolve = lru_cache(maxsize=1 << 16)(desk.vocabulary.senses), lru_cache(1 << 16)(desk.resolve)
    for claim in stated:
        start, end = claim.spans[0][0], claim.spans[-1][1]
        where = f"{claim.document} {start}-{end}"
        named = documents(claim.document, claim.hash)
        fitting = [document for document in named if claim.fits(document.text)]
        if len(fitting) > 1:  # benchmarks hold several texts under one PMID
            fitting = [each for each in fitting if any(m.spans == claim.spans for m in mentions(each))]
        if not named:
            remark("Predictions about documents that the project lacks", line=claim.line, detail=where)
        elif not fitting:
            remark("Predictions whose offsets do not fit the project's text", line=claim.line, detail=where)
        for document in fitting:
            meant = None
            if claim.code not in desk.vocabulary:
                # A code may stand for several concepts. As in imported gold, it means the one on offer here.
                around = (m for m in mentions(document) if m.start < end and start < m.end)
                offered = (c for mention in around for c in mention.candidates)
                meant = resolve(claim.code, (*offered, *senses(document.text[start:end])))
            yield Prediction(document.hash, claim.spans, meant.id if meant else claim.code, claim.score)


def _documents(desk: Desk, name: str, hash_: str) -> list[Document]:
    """Return the project's document with this text, or else those with this id."""
    project = desk.project
    if hash_ and (log := project.log(hash_)) and log.present:
        return [log.document]
    logs = project.with_id(name) or filter(None, [project.log(name)])
    return [log.document for log in logs if log.present and name]
