"""Evaluations are kept in the project as runs, to be compared and repeated."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from wsd_desk import __version__
from wsd_desk.desk.core.references import stored_path
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating.study import Study, require_gold, require_study
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.runs import (
    FORMAT,
    LinkedResult,
    MethodResult,
    Run,
    UnreadableRun,
    linked_figures,
    packed_credit,
    read_run,
    runs_table,
)
from wsd_desk.evaluation.runs import compare as compare
from wsd_desk.evaluation.runs import same_results as same_results
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge_based.aec import kept as pubmed_searches
from wsd_desk.methods.settings import written_settings
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project.entries import Slot, is_well_formed, new_id, now, standing
from wsd_desk.project.index import forget_vanished
from wsd_desk.tables import Table

Kept = TypeVar("Kept", MethodResult, LinkedResult)


def run_of(study: Study, name: str = "") -> Run:
    """Return a study's results as they stand, with all that they depend on."""
    require_study(study)
    desk, evaluation = study.desk, study.evaluation
    require_gold(study)
    linking = found if (found := study.linking()) and found.is_distinct else None
    methods = {
        spec: MethodResult(
            _in_full(spec),
            m.accuracy,
            *m.interval,
            m.macro_accuracy,
            m.coverage,
            packed_credit(evaluation, spec),
        )
        for spec, m in study.summary.figures.methods.items()
    }
    return Run(
        name=name,
        when=now(),
        version=__version__,
        folds=evaluation.folds,
        seed=evaluation.seed,
        mentions=len(evaluation),
        gold_state=evaluation.fingerprint,
        vocabulary=desk.settings.vocabulary,
        vocabulary_state=desk.vocabulary.info.fingerprint,
        background=desk.settings.background,
        background_state=desk.background.info.fingerprint,
        searches_state=pubmed_searches.state(),
        references=", ".join(evaluation.references),
        last_entry=study.last_entries[0],
        methods=methods,
        linking={m: LinkedResult(_in_full(m), linked_figures(linking, m)) for m in linking.figures}
        if linking
        else {},
        linking_state=linking.evaluation.fingerprint if linking else "",
        linked_mentions=len(linking.evaluation) if linking else 0,
        test=stored_path(desk.path, study.test.path) if study.test else "",
        test_entry=study.last_entries[1] if study.test else "",
        training_state=evaluation.training_state,
        language_model=evaluation.language_model,
    )


def keep(study: Study, name: str = "", progress: Progress = silent) -> Run:
    """Store the study's results on all the gold, under a name that is new or else made up."""
    require_study(study)
    name = new_name(study.desk, name)
    study.refresh(progress)
    study.settle(progress)
    study.linking(progress)
    whole = copy(study)
    whole.narrow()
    run = run_of(whole, name)
    _write(study.desk, new_id(), {"format": FORMAT, **asdict(run)})
    return run


def new_name(desk: Desk, name: str) -> str:
    """Check that no run has this name, or make one up if it is empty."""
    taken, name = {run.name for run in _stored(desk).values()}, single_spaced(name)
    if name in taken:
        raise DeskError(f"There is already a run “{name}”. Choose another name, or remove that one.")
    return name or next(made for number in count(len(taken) + 1) if (made := f"run-{number}") not in taken)


def kept_runs(desk: Desk) -> list[Run]:
    """List the runs that can be read, oldest first."""
    return [run for run in _stored(desk).values() if isinstance(run, Run)]


def listing(desk: Desk, title_of: Callable[[str], str] = str) -> Table:
    """Return a table of the runs, oldest first, with those that cannot be read."""
    return runs_table(_stored(desk).values(), title_of)


def kept_run(desk: Desk, name: str) -> Run:
    """Return the run of this name, or say why it cannot be had."""
    run = _find(desk, name)[1]
    if isinstance(run, UnreadableRun):
        raise DeskError(f"{desk.path}: the run “{name}” is {run.problem}. Here it can only be removed.")
    return run


def remove(desk: Desk, name: str) -> None:
    """Remove a run, also one that cannot be read. This cannot be undone."""
    _write(desk, _find(desk, name)[0], None)


def repeat(desk: Desk, name: str, progress: Progress = silent) -> Run:
    """Run it again with its settings, vocabulary and background, on the project as it then was."""
    run = kept_run(desk, name)
    methods, linked = ([kept.spec for kept in results.values()] for results in (run.methods, run.linking))
    with (
        _as_it_was(desk, run) as (then, test),
        Study(then, methods or linked, test=test, linking=linked, folds=run.folds, seed=run.seed) as study,
    ):
        study.refresh(progress)
        study.linking(progress)
        again = run_of(study, f"{run.name}, repeated")
    return replace(
        again,
        methods=_named_as(run.methods, again.methods),
        linking=_named_as(run.linking, again.linking),
        test=run.test,
    )


def _named_as(first: Mapping[str, Kept], again: Mapping[str, Kept]) -> dict[str, Kept]:
    by_spec = {kept.spec: kept for kept in again.values()}
    return {name: by_spec[spec] for name, kept in first.items() if (spec := _in_full(kept.spec)) in by_spec}


@contextmanager
def _as_it_was(desk: Desk, run: Run) -> Iterator[tuple[Desk, Path | None]]:
    """Give the project and its test set as they were at a run: a log only grows, so each is a copy cut short."""
    with TemporaryDirectory() as folder:
        path, test = _cut_short(desk, run.last_entry, Path(folder, "project.wsd")), None
        if run.test:
            with Desk.open(desk.path.resolve().parent / run.test) as other:
                test = _cut_short(other, run.test_entry, Path(folder, "test.wsd"))
        unchanged = (run.vocabulary, path) == (desk.settings.vocabulary, desk.path)
        vocabulary = None if unchanged else run.vocabulary
        with Desk.open(path, vocabulary=vocabulary, background=run.background) as then:
            yield then, test
    forget_vanished()


def _cut_short(desk: Desk, last_entry: str, copied: Path) -> Path:
    return copied if desk.project.copy_as_of(last_entry, copied) else desk.path


def _in_full(spec: str) -> str:
    settings = written_settings(registry.settings_of(spec))
    return ":".join([registry.name_of(spec), *(f"{key}={text}" for key, text in settings.items())])


def _stored(desk: Desk) -> dict[str, Run | UnreadableRun]:
    runs: dict[str, Run | UnreadableRun] = {}
    for entry in standing(desk.project.own("run")):
        id_ = entry.subject
        run = read_run(entry.value if is_well_formed(entry) else None, f"unnamed-{id_[:4]}")
        merged_twin = any(other.name == run.name for other in runs.values())
        runs[id_] = replace(run, name=f"{run.name}-{id_[:4]}") if merged_twin else run
    return runs


def _find(desk: Desk, name: str) -> tuple[str, Run | UnreadableRun]:
    named = {run.name: (id_, run) for id_, run in _stored(desk).items()}
    if name not in named:
        raise DeskError(f"There is no run “{name}”. The project has: {', '.join(named) or 'none'}.")
    return named[name]


def _write(desk: Desk, id_: str, value: object) -> None:
    with desk.project.action(desk.curator, "change the kept runs", undoable=False) as writer:
        writer.set(Slot("run", id_), value)
