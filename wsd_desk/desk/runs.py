"""Evaluations are kept in the project as runs, to be compared and repeated."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from wsd_desk import __version__
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating import Study, require_study
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.runs import (
    FORMAT,
    MethodResult,
    Run,
    UnreadableRun,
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


def run_of(study: Study, name: str = "") -> Run:
    """Return a study's results as they stand, with all that they depend on."""
    require_study(study)
    desk, evaluation = study.desk, study.evaluation
    study.summary.require_gold()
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
        last_entry=study.last_entry,
        methods=methods,
    )


def keep(study: Study, name: str = "", progress: Progress = silent) -> Run:
    """Store the study's results on all the gold, under a name that is new or else made up."""
    require_study(study)
    name = new_name(study.desk, name)
    study.refresh(progress)
    study.settle(progress)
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


def listing(desk: Desk) -> Table:
    """Return a table of the runs, oldest first, with those that cannot be read."""
    return runs_table(_stored(desk).values())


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
    with _as_it_was(desk, run) as then:
        study = Study(then, [kept.spec for kept in run.methods.values()], folds=run.folds, seed=run.seed)
        study.refresh(progress)
        again = run_of(study, f"{run.name}, repeated")
    by_spec = {kept.spec: kept for kept in again.methods.values()}
    return replace(again, methods={name: by_spec[_in_full(kept.spec)] for name, kept in run.methods.items()})


@contextmanager
def _as_it_was(desk: Desk, run: Run) -> Iterator[Desk]:
    """Open the project as it was at the time of a run: the log only grows, so that is a copy cut short."""
    with TemporaryDirectory() as folder:
        earlier = Path(folder, desk.path.name)
        path = earlier if desk.project.copy_as_of(run.last_entry, earlier) else desk.path
        unchanged = (run.vocabulary, path) == (desk.settings.vocabulary, desk.path)
        vocabulary = None if unchanged else run.vocabulary
        with Desk.open(path, vocabulary=vocabulary, background=run.background) as then:
            yield then
    forget_vanished()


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
