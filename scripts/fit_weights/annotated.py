"""This module finds ambiguous terms in real text, labelled from corpora whose chemicals and diseases NCBI's
annotators marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from scripts.fit_weights.terms import TrainingTerm
from wsd_desk import formats
from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import AnnotatedDocument, ConceptId, Label, Mention
from wsd_desk.vocabulary import Vocabulary

_MAX_MENTIONS = 20  # of a term


def annotated(
    paths: Iterable[Path], vocabulary: Vocabulary, avoided: set[str], seen: set[str]
) -> Iterator[TrainingTerm]:
    """Return one mention a document, with the vocabulary's own candidates, leaving out the PMIDs `seen`.

    Where a term is often left unmarked, that must mean its one sense which is never marked.
    """
    found: dict[str, list[tuple[Mention, set[ConceptId]]]] = defaultdict(list)
    for path in paths:
        for each in formats.read(path, formats.Report()):
            if each.document.id not in seen:
                for mention, gold in {m.term: (m, gold) for m, gold in _marked(each, vocabulary)}.values():
                    found[mention.term].append((mention, gold))
    for term, mentions in sorted(found.items()):
        marked = set().union(*(gold for _, gold in mentions))
        others = set(mentions[0][0].candidates) - marked
        unmarked = sum(not gold for _, gold in mentions)
        if marked and term.casefold() not in avoided and (len(others) == 1 or unmarked < len(mentions) / 4):
            labels = [Label(m, tuple(gold or others)) for m, gold in mentions if len(gold or others) == 1]
            if labels:
                yield TrainingTerm("annotated", term, tuple(labels[:_MAX_MENTIONS]))


def _marked(each: AnnotatedDocument, vocabulary: Vocabulary) -> Iterator[tuple[Mention, set[ConceptId]]]:
    """Return the found mentions that an annotation matches, with its candidates, and those that none touches."""
    for mention in TermFinder(vocabulary).mentions(each.document):
        touching = [
            a for a in each.answers if a.mention.start < mention.end and mention.start < a.mention.end
        ]
        codes = [code for a in touching if a.mention.spans == mention.spans for code in a.decision.concepts]
        gold = {concept for code in codes for concept in vocabulary.resolve(code)} & set(mention.candidates)
        if gold or not touching:
            yield mention, gold
