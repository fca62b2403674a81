"""The tables of the two papers can be computed for any gold set."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating_output import write_csv_files
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.projects import is_project
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.evaluator import evaluate
from wsd_desk.evaluation.gold import assign_folds, right_concepts
from wsd_desk.evaluation.report import statements
from wsd_desk.evaluation.report.tabulate import terms_table
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry
from wsd_desk.phrases import printable
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Concept, ConceptId, Label
from wsd_desk.tables import Cell, Table
from wsd_desk.text.stems import stems

_TABLE_3 = {  # method: the paper's mean accuracy over the words of NLM WSD (for jdi, over its JDI set)
    "mfs": 0.855,
    "naive-bayes": 0.883,
    "mrd": 0.639,
    "ppr": 0.583,
    "aec": 0.684,
    "jdi": 0.748,
    "linear": 0.763,
    "vote": 0.760,
    "linear:ppr=0": None,
    "vote:members=mrd+aec+jdi": None,
}
_CLASSIFIERS = "tree", "knn", "logistic", "mlp", "svm"
_BAGS = {"U": "unigrams", "B": "bigrams", "U + B": "unigrams+bigrams"}
_WITH_VECTORS = {
    "word embeddings": "embeddings",
    "unigrams and word embeddings": "unigrams+embeddings",
}
_WEIGHTINGS = {
    "TF-IDF weighting": "tf",
    "no decay, f(d) = 1": "none",
    "fractional decay, f(d) = 1/d": "fractional",
    "exponential decay, f(d) = exp(−d)": "exponential",
    "logarithmic decay, f(d) = 1/ln(1 + d)": "logarithmic",
}
_THRESHOLDS = {"CS": 1, "nPMI ≥ 0.8": 0.8, "nPMI ≥ 0.5": 0.5, "nPMI ≥ 0.3": 0.3}


@dataclass(frozen=True)
class PaperTables:
    """These are one paper's tables, with the notes that belong under them."""

    title: str
    tables: list[Table]
    notes: list[str]
    first: int
    """This is the number of the first table in the paper. The others follow on."""

    def text(self) -> str:
        parts = [self.title, *(table.text() for table in self.tables), "\n".join(map(printable, self.notes))]
        return "\n\n".join(parts).rstrip()

    def paths(self, folder: Path) -> list[Path]:
        """Return a file for each table, named after its number."""
        return [folder / f"table-{self.first + n}.csv" for n in range(len(self.tables))]

    def write_csv(self, folder: Path, *, overwrite: bool = False) -> list[Path]:
        """Write the tables to their `paths`, and return those."""
        paths = self.paths(folder)
        write_csv_files(dict(zip(paths, self.tables, strict=True)), overwrite)
        return paths


@contextmanager
def gold_set(
    path: Path | str,
    vocabulary: str | None = None,
    background: str | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[Desk, list[str]]]:
    """Open a project, or a temporary one with a corpus as its gold. The remarks on reading it come too."""
    if is_project(Path(path)):
        with Desk.open(path, vocabulary=vocabulary, background=background) as desk:
            yield desk, []
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        Desk.create(Path(folder, "gold.wsd"), vocabulary=vocabulary, background=background) as desk,
    ):
        remarks = import_files(desk, [path], as_gold=True, progress=progress).lines()
        yield desk, remarks


def jimeno_yepes_2010(desk: Desk, *, seed: int = 0, progress: Progress = silent) -> PaperTables:
    """Compute tables 3 to 6 of Jimeno-Yepes and Aronson (2010), with its ten folds."""
    results = _evaluated(desk, list(_TABLE_3), desk.settings.background, 10, seed, progress)
    in_jdi_set = results.terms.sums(results.attributes["jdi"] == JDI_SET) > 0
    rows: list[Sequence[Cell]] = [
        (
            method,
            results.macro_accuracy(method),
            float(results.term_accuracy(method)[in_jdi_set].mean()) if in_jdi_set.any() else None,
            results.accuracy(method),
            results.coverage(method),
            published,
        )
        for method, published in _TABLE_3.items()
    ]
    comparison = Table(
        "Table 3: method comparison",
        ["Method", "All", "JDI set", "By mention", "Coverage", "Paper, NLM WSD"],
        rows,
        f"All is the mean over {len(results.terms)} words, JDI set over the {in_jdi_set.sum()} whose senses "
        "differ in semantic type.\nThe paper's figure for jdi is on its JDI set.",
    )
    by_word = terms_table(results, [method for method, published in _TABLE_3.items() if published])
    hardest = np.argsort(results.term_accuracy("mrd"), kind="stable")[:2]
    profiles = [_profiles(desk, results, term, number) for number, term in enumerate(hardest.tolist(), 5)]
    tables = [comparison, Table("Table 4: accuracy per word", by_word.columns, by_word.rows), *profiles]
    return PaperTables(_title("Jimeno-Yepes and Aronson (2010)", results), tables, _notes([results]), first=3)


def antunes_2017(
    desk: Desk, backgrounds: Sequence[str] = (), *, seed: int = 0, progress: Progress = silent
) -> PaperTables:
    """Compute tables 1 to 8 of Antunes and Matos (2017), with a column for each background's word vectors."""
    names = list(dict.fromkeys(as_tuple(backgrounds))) or [desk.settings.background]
    built = [open_background(name).info.settings for name in names]
    headings = [f"{name} (S{b.size}, W{b.window})" for name, b in zip(names, built, strict=True)]
    grids = {
        title: {name: f"{name}:features={features}" for name in _CLASSIFIERS}
        for title, features in _WITH_VECTORS.items()
    } | {
        title: {
            row: f"embedding:weighting={weighting}:threshold={t}:names=no" for row, t in _THRESHOLDS.items()
        }
        for title, weighting in _WEIGHTINGS.items()
    }
    bags = {name: [f"{name}:features={features}" for features in _BAGS.values()] for name in _CLASSIFIERS}
    specs = [spec for grid in grids.values() for spec in grid.values()]
    runs = [_evaluated(desk, [*chain(*bags.values()), *specs], names[0], 5, seed, progress)]
    runs += [_evaluated(desk, specs, name, 5, seed, progress) for name in names[1:]]
    cell = _over_folds(runs[0])
    rows = [(name, *(cell(runs[0], spec) for spec in row)) for name, row in bags.items()]
    tables = [Table("Table 1: bags of words", ["Classifier", *_BAGS], rows, "U: unigrams. B: bigrams.")]
    for number, (title, grid) in enumerate(grids.items(), 2):
        rows = [(row, *(cell(run, spec) for run in runs)) for row, spec in grid.items()]
        columns = ["Classifier" if title in _WITH_VECTORS else "Score", *headings]
        tables.append(Table(f"Table {number}: {title}", columns, rows))
    key = "Each cell is the mean accuracy of five folds, with its standard deviation. S: vector size. W: window."
    return PaperTables(_title("Antunes and Matos (2017)", runs[0]), tables, [key, *_notes(runs)], first=1)


def _evaluated(
    desk: Desk, methods: Sequence[str], background: str, folds: int, seed: int, progress: Progress
) -> Evaluation:
    vocabulary = desk.knowledge().vocabulary
    desk.refresh(progress)
    words = open_background(background)
    results = evaluate(desk.gold(), methods, vocabulary, words, folds=folds, seed=seed, progress=progress)
    if not len(results):
        raise DeskError(statements.headline(results))
    return results


def _over_folds(results: Evaluation) -> Callable[[Evaluation, str], str | None]:
    """Return a function that writes a method's accuracy as the paper does, over the learners' folds."""
    folds = np.empty(len(results), int)
    for rows in results.term_rows.values():
        labels = [Label(answer.mention, right_concepts(answer)) for answer in results.answers[rows]]
        folds[rows] = assign_folds(labels, results.folds, results.seed)

    def cell(run: Evaluation, method: str) -> str | None:
        means = [run.credit(method)[folds == fold].mean() for fold in np.unique(folds)]
        return f"{np.mean(means):.4f} ({np.std(means):.4f})" if run.coverage(method) else None

    return cell


def _profiles(desk: Desk, results: Evaluation, term: int, number: int) -> Table:
    name = results.terms.names[term]
    mention = results.answers[results.term_rows[name][0]].mention
    mrd = registry.get("mrd", desk.knowledge())
    licence, columns = Licence(desk, umls_definitions=True), []
    for concept in mention.candidates:
        withheld = _restricted_stems(desk, licence, concept)
        top = [clue for section in mrd.explain(mention, concept).sections[-1:] for clue in section.clues[:10]]
        columns.append([f"{'(withheld)' if c.label in withheld else c.label} {c.value:.3f}" for c in top])
    return Table(
        f"Table {number}: top tf·idf stems of the senses of “{name}”",
        list(map(licence.label, mention.candidates)),
        list(zip_longest(*columns, fillvalue="")),
        f"One of the two words that mrd finds hardest: {results.term_accuracy('mrd')[term]:.3f}.",
    )


def _restricted_stems(desk: Desk, licence: Licence, sense: ConceptId) -> set[str]:
    """Return the stems that a sense's profile could have only from restricted names and definitions."""
    ids = [sense, *(relation.concept for relation in desk.vocabulary.related(sense))]
    held = desk.vocabulary.concepts(ids)

    def words(concepts: Iterable[Concept]) -> set[str]:
        texts = (
            text for c in concepts for text in [n.text for n in c.names] + [d.text for d in c.definitions]
        )
        return set(stems(" ".join(texts)))

    return words(held.values()) - words(map(licence.concept, held))


def _title(paper: str, results: Evaluation) -> str:
    return f"{paper}, on {statements.headline(results)}"


def _notes(runs: Sequence[Evaluation]) -> list[str]:
    """Say what was left out, and each reason for which some method answered under half of the time."""
    unanswered: dict[str, dict[str, None]] = {}
    for run in runs:
        for method in run.methods:
            if run.coverage(method) < 0.5:
                reason = run.reasons(method).most_common(1)[0][0]
                unanswered.setdefault(reason, {})[registry.name_of(method)] = None
    return [
        *statements.cautions(runs[0], {}),
        *statements.notes(runs[0], {}),
        *(
            f"Mostly no answer from {', '.join(names)}: {reason.rstrip('.')}."
            for reason, names in unanswered.items()
        ),
    ]
