"""Other systems' predictions become columns of a project. They never become gold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.predictions import StatedPrediction, read_predictions
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project import predictions as stored
from wsd_desk.records import ConceptId, Document, Prediction, Span

_NAME = re.compile(r"\w[\w.+-]{0,39}")
_SYSTEM = re.compile(r"\w[\w.+-]*")  # a name, and perhaps a method's after it
_MAX_METHOD = 60  # characters
MAX_METHODS = 40
MAX_COLUMNS = 20


@dataclass(frozen=True, slots=True)
class ImportedPredictions:
    """This says how many predictions came in, with remarks on what was left out.

    `counts` has each system that was made: `system` itself, or one for each method of a file from `suggest`.
    """

    system: str
    count: int
    remarks: list[str]
    counts: dict[str, int]

    def lines(self) -> list[str]:
        what, specs = counted(self.count, "prediction"), ", ".join(map(spec_for, self.counts))
        return [f"Imported {what} as the method{'s' * (len(self.counts) > 1)} {specs}.", *self.remarks]


def spec_for(system: str) -> str:
    """Return the spec of the method that shows a system's predictions."""
    return f"{registry.IMPORTED}:system={system}"


def systems(desk: Desk) -> dict[str, int]:
    """Return the imported systems, with how many predictions each has."""
    return {name: count for name, count in stored.systems(desk.project).items() if _SYSTEM.fullmatch(name)}


def suggested_name(path: Path) -> str:
    return "-".join(re.findall(r"\w+", path.name.partition(".")[0]))[:40] or "system"


def checked_name(system: str) -> str:
    if not _NAME.fullmatch(system):
        raise DeskError(f"A system's name is up to 40 letters, digits, dots and hyphens, not “{system}”.")
    return system


def add_column(desk: Desk, system: str) -> None:
    """Show a system's predictions beside the methods."""
    _add_columns(desk, [system])


def _add_columns(desk: Desk, systems: Iterable[str]) -> None:
    """Those for which there is no room can still be evaluated, and added later."""
    shown = desk.settings.columns
    if new := [spec for spec in map(spec_for, systems) if spec not in shown][
        : max(0, MAX_COLUMNS - len(shown))
    ]:
        desk.configure(columns=(*shown, *new))


def replaced_by(desk: Desk, name: str) -> list[str]:
    """List the systems that an import under this name may replace."""
    return [system for system in systems(desk) if f"{system}.".startswith(f"{name}.")]


def linked(desk: Desk, system: str, document: str) -> dict[tuple[Span, ...], dict[ConceptId, float]]:
    """Give a system's own spans in the document with this hash, in order, each with its answers best first.

    The answer `NIL` says that there is a mention, but no concept for it.
    """
    spans: dict[tuple[Span, ...], dict[ConceptId, float]] = {}
    for each in sorted(desk.predictions(system, document), key=lambda each: (each.spans, -each.score)):
        spans.setdefault(each.spans, {}).setdefault(each.concept, each.score)
    return spans


def import_predictions(
    desk: Desk,
    path: Path | str,
    system: str = "",
    progress: Progress = silent,
    encoding: str = "",
    methods: Sequence[str] = (),
) -> ImportedPredictions:
    """Store a file's predictions in place of the system's earlier ones, and add its column, as one step of undo.

    In a file from `suggest --json`, each method, or each of `methods`, becomes the system `SYSTEM.METHOD`.
    """
    path, report = Path(path), Report(encoding=encoding)
    system = checked_name(system.strip() or suggested_name(path))
    if not path.exists():
        raise DeskError(f"{path}: no such file.")
    stated = _by_system(read_predictions(path, report, progress), system, as_tuple(methods), path)
    placed = _placed(desk, stated, partial(report.remark, file=path))
    counts = stored.add(desk.project, desk.curator, system, placed, then=partial(_add_columns, desk))
    if not counts:
        problem = f"{path}: has no predictions about this project's documents."
        raise DeskError("\n".join([problem, *report.lines()]))
    return ImportedPredictions(system, sum(counts.values()), report.lines(), counts)


def remove_predictions(desk: Desk, system: str) -> None:
    """Remove a system's predictions and its columns, as one step of undo.

    The name under which a file from `suggest` came in stands for all its methods.
    """
    if not (gone := [system] if system in systems(desk) else replaced_by(desk, system)):
        held = ", ".join(systems(desk)) or "none"
        raise DeskError(f"{desk.path} has no predictions of “{system}”. Its systems: {held}.")
    starts = tuple(f"{spec_for(each)}:" for each in gone)
    kept = tuple(spec for spec in desk.settings.columns if not f"{spec}:".startswith(starts))
    with desk.action(f"remove the predictions of {system}"):
        for each in gone:
            stored.remove(desk.project, desk.curator, each)
        if kept != desk.settings.columns:
            desk.configure(columns=kept or (desk.settings.suggestion,))


def _by_system(
    stated: Iterable[StatedPrediction], name: str, wanted: Sequence[str], path: Path
) -> Iterator[tuple[str, StatedPrediction]]:
    named: dict[str, str] = {}
    for claim in stated:
        if claim.method not in named:
            words = "-".join(re.findall(r"[\w.+]+", claim.method))[:_MAX_METHOD]
            system = f"{name}.{words}" if claim.method else name
            named[claim.method] = f"{system}-{len(named) + 1}" if system in named.values() else system
            if len(named) > MAX_METHODS:
                raise DeskError(f"{path}: has the scores of more than {MAX_METHODS} methods.")
        if not wanted or claim.method in wanted:
            yield named[claim.method], claim
    if absent := [method for method in wanted if method not in named]:
        held = ", ".join(filter(None, named)) or "none, since it is not from suggest --json"
        raise DeskError(f"{path}: has no scores of {absent[0]}. Its methods: {held}.")


def _placed(
    desk: Desk, stated: Iterable[tuple[str, StatedPrediction]], remark: partial[None]
) -> Iterator[tuple[str, Prediction]]:
    documents = lru_cache(maxsize=1024)(partial(_documents, desk))
    mentions = lru_cache(maxsize=1024)(
        lambda document: [s.mention for s in desk.document_state(document).states.values()]
    )
    senses, resolve = lru_cache(maxsize=1 << 16)(desk.vocabulary.senses), lru_cache(1 << 16)(desk.resolve)
    for system, claim in stated:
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
            yield (
                system,
                Prediction(document.hash, claim.spans, meant.id if meant else claim.code, claim.score),
            )


def _documents(desk: Desk, name: str, hash_: str) -> list[Document]:
    """Return the project's document with this text, or else those with this id."""
    project = desk.project
    if hash_ and (log := project.log(hash_)) and log.present:
        return [log.document]
    logs = project.with_id(name) or filter(None, [project.log(name)])
    return [log.document for log in logs if log.present and name]
