"""Measure how often the linker offers the annotators' concept for their span: first, and among nine.

    python -m benchmarks.linking DATA [--dev] [--commands] [--starter FILE] [ROW…]

Needs the vocabulary `open`, imported from DATA/open-rrf. A mention counts if it has one id, which the vocabulary
or the training gold has. Where a corpus uses MeSH, a candidate is right if it has the gold's MeSH code.
`--dev` leaves the test sets alone. `--commands` goes through `import --as-gold` and `evaluate --test`, and so
includes the ranking in context, as `annotate --keep-spans` does it. `--starter` first imports `open` again,
to borrow from that starter: the shipped one has seen MedMentions' even PMIDs.
"""

import argparse
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.measure import timed
from wsd_desk import formats
from wsd_desk.desk import Desk, vocabularies
from wsd_desk.desk.evaluating import LinkError, Study
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.evaluation.stats import metrics
from wsd_desk.formats.corpora import pubtator
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.records import AnnotatedDocument, ConceptId, GoldDocument, Label, MentionKey
from wsd_desk.vocabulary import Vocabulary

# What each row learns from and is tested on, and the same for `--dev`.
ROWS = {
    "nothing": (("", "bc5cdr-test"), ("", "bc5cdr-dev")),
    "bc5cdr": (("bc5cdr-train bc5cdr-dev", "bc5cdr-test"), ("bc5cdr-train", "bc5cdr-dev")),
    "ncbi": (
        ("ncbi-disease-train ncbi-disease-dev", "ncbi-disease-test"),
        ("ncbi-disease-train", "ncbi-disease-dev"),
    ),
    "medmentions": (("medmentions:1 medmentions:3", "medmentions:0 medmentions:2"), ("medmentions:1", "medmentions:3")),
}  # fmt: skip

Offers = dict[MentionKey, tuple[list[ConceptId], float]]
"""These are each mention's candidates, best first, and the probability of the first."""


@cache
def _file(data: Path, name: str) -> list[AnnotatedDocument]:
    documents = formats.read(data / "corpora" / f"{name}.pubtator.gz", formats.Report())
    return list({each.document: each for each in documents}.values())


def read(data: Path, names: str) -> list[AnnotatedDocument]:
    """Read corpora by name. `medmentions:3` has the PMIDs that leave 3 when divided by four."""
    documents = []
    for name in names.split():
        if rest := name.partition(":")[2]:
            documents += [d for d in _file(data, "medmentions-dev") if int(d.document.id) % 4 == int(rest)]
        else:
            documents += _file(data, name)
    return documents


def as_gold(documents: Iterable[AnnotatedDocument], vocabulary: Vocabulary) -> list[GoldDocument]:
    """Resolve ids as an import does. The mentions have neither candidates nor entity types."""
    resolved, term = cache(lambda code: (*vocabulary.resolve(code), code)[0]), cache(vocabulary.term)
    return [
        GoldDocument(
            each.document,
            tuple(
                Label(
                    replace(a.mention, term=term(a.mention.text), candidates=(), entity_type=""),
                    tuple(map(resolved, a.decision.concepts)),
                )
                for a in each.answers
            ),
        )
        for each in documents
    ]


def counted(
    test: Iterable[GoldDocument], train: Iterable[GoldDocument], vocabulary: Vocabulary
) -> list[Label]:
    """Return the labels that count. OMIM's ids do not, nor senses that only the starter lent the vocabulary."""
    borrowed = set(vocabulary.arrays.header["borrowed"])
    taught = {label.concepts for gold in train for label in gold.labels}
    return [
        label
        for gold in test
        for label in gold.labels
        if len(label.concepts) == 1
        and re.fullmatch(r"(MESH:)?[CD]\d+", label.concepts[0])
        and (
            label.concepts in taught
            or (label.concepts[0] in vocabulary and label.concepts[0] not in borrowed)
        )
    ]


def by_linker(train: Sequence[GoldDocument], labels: Sequence[Label], vocabulary: Vocabulary) -> Offers:
    mentions = [label.mention for label in labels]
    proposed = Linker(vocabulary, GoldLexicon(train)).propose(mentions)
    return {
        mention.key: ([each.concept for each in offer], offer[0].probability)
        for mention, offer in zip(mentions, proposed, strict=True)
        if offer
    }


@contextmanager
def gold_projects(*corpora: Sequence[AnnotatedDocument]) -> Iterator[list[Path]]:
    """Import each corpus as the gold of a project, in one temporary folder."""
    with tempfile.TemporaryDirectory() as work:
        projects = [Path(work, f"{number}.wsd") for number in range(len(corpora))]
        for project, documents in zip(projects, corpora, strict=True):
            with Desk.create(project, "curator-a", vocabulary="open") as desk:
                if documents:
                    pubtator.write(documents, corpus := project.with_suffix(".txt"))
                    import_files(desk, [corpus], as_gold=True)
                desk.refresh()
        yield projects


def method_of(row: str) -> str:
    """The shipped reference gold holds MedMentions' test documents, with their neighbours in the same half."""
    return "learned:reference=no" if row == "medmentions" else "learned"


def in_context(
    row: str, files: Sequence[Sequence[AnnotatedDocument]], labels: Sequence[Label]
) -> dict[str, float]:
    """Give the figures of `evaluate --test` on the labels that count."""
    method, keys = method_of(row), {label.mention.key for label in labels}
    with (
        gold_projects(*files) as (project, test),
        Desk.open(project) as desk,
        Study(desk, [method], test=test, linking=[method]) as study,
    ):
        study.refresh()
        linking = study.linking(from_text=False)
    assert linking
    every = linking.evaluation.given[method]
    links = every[[mention.key in keys for mention in every["mention"]]]
    return {
        "mentions": len(links),
        "first": round(float(links["credit"].mean()), 4),
        "among_nine": round(float(np.mean(links["error"] != LinkError.NOT_ON_OFFER)), 4),
        "calibration_error": _calibration_error(every["score"], every["credit"]),
    }


def figures(labels: Sequence[Label], offers: Offers) -> dict[str, float]:
    ranks = []
    for label in labels:
        candidates = offers.get(label.mention.key, ([], 0))[0]
        ranks.append(candidates.index(label.concepts[0]) if label.concepts[0] in candidates else np.inf)
    first, nine = (round(float(np.mean(np.less(ranks, limit))), 4) for limit in (1, 9))
    return {"mentions": len(labels), "first": first, "among_nine": nine}


def calibration_error(labels: Sequence[Label], offers: Offers) -> float:
    """Compare the first candidate's probability with how often it is right, in ten equal bins."""
    firsts = [(offer, label) for label in labels if (offer := offers.get(label.mention.key)) and offer[0]]
    chances = np.array([chance for (_, chance), _ in firsts])
    right = np.array([candidates[0] in label.concepts for (candidates, _), label in firsts])
    return _calibration_error(chances, right)


def _calibration_error(chances: np.ndarray, right: np.ndarray) -> float:
    return round(
        metrics.calibration_error(np.rec.fromarrays([chances, right], names="confidence,credit")) or 0, 3
    )


def import_with_starter(data: Path, starter: Vocabulary) -> None:
    with patch.object(
        vocabularies, "open_vocabulary", lambda name=None: open_vocabulary(name) if name else starter
    ):
        vocabularies.import_vocabulary(data / "open-rrf", "open", overwrite=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", default=list(ROWS))
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--commands", action="store_true")
    parser.add_argument("--starter", type=Path)
    options = parser.parse_intermixed_args()
    if options.starter:
        import_with_starter(options.data, Vocabulary(options.starter))
    vocabulary = open_vocabulary("open")
    for row in options.rows:
        files = [read(options.data, names) for names in ROWS[row][options.dev]]
        train, test = (as_gold(documents, vocabulary) for documents in files)
        labels, every = counted(test, train, vocabulary), [label for gold in test for label in gold.labels]
        with timed(row) as measured:
            if options.commands:
                measured |= in_context(row, files, labels)
                continue
            offers = by_linker(train, every, vocabulary)
            measured |= figures(labels, offers) | {"calibration_error": calibration_error(every, offers)}


if __name__ == "__main__":
    main()
