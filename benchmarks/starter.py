"""How often the starter offers and suggests the concept that people gave, and how much of a text it highlights.

python -m benchmarks.starter DATA [--keep FILE]

The shipped starter rests on all of MedMentions' development split. So its figure comes from a starter that is
built again without the even PMIDs: starter_even.tsv lists what was changed after they were read. `--keep` saves it.
"""

import argparse
import csv
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.measure import report
from scripts.build_starter_vocabulary import build
from scripts.starter_names import annotated_names, medmentions
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.formats import Report, read
from wsd_desk.iterables import grouped
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import PREPARED_MENTIONS
from wsd_desk.records import AnnotatedDocument
from wsd_desk.text.short_forms import long_form
from wsd_desk.vocabulary import Vocabulary, starter

EVEN = Path(__file__).with_name("starter_even.tsv")
ABSTRACTS = 1500


def build_from_odd(target: Path, odd: Sequence[AnnotatedDocument]) -> None:
    """Build the starter as the odd PMIDs alone gave it."""
    with EVEN.open(encoding="utf-8", newline="") as file:
        changes = [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]
    earlier = {sense: old for change, old, sense in changes if change == "identified"}
    senses = []
    for sense in starter.senses():
        terms = [term for term in sense.terms if ("added", term, sense.id) not in changes]
        terms += [term for change, term, id_ in changes if (change, id_) == ("dropped", sense.id)]
        if terms:
            senses.append(replace(sense, id=earlier.get(sense.id, sense.id), terms=terms))
    known = {sense.name for sense in senses} | {descriptor.name for descriptor in starter.descriptors()}
    senses = [replace(sense, related=[name for name in sense.related if name in known]) for sense in senses]
    others = [name for name in starter.attested_names() if name.source != starter.MEDMENTIONS_SOURCE]
    build(target, senses, [*annotated_names(odd, senses), *others], {})


def measure(name: str, vocabulary: Vocabulary, corpus: Sequence[AnnotatedDocument]) -> None:
    """Report on the lines of `suggest --methods learned` whose very span the annotators gave a concept."""
    gold = {
        (item.document.hash, answer.mention.spans): {
            found for code in answer.decision.concepts for found in (code, *vocabulary.resolve(code))
        }
        for item in corpus
        for answer in item.answers
    }
    documents = [item.document for item in corpus]
    knowledge = Knowledge(vocabulary, open_background(), frozenset(document.id for document in documents))
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    finder, learned = MentionFinder(vocabulary), registry.get("learned", knowledge)
    found = Candidates(lambda: finder, lambda: knowledge.linker).complete(
        [mention for document in documents for mention in finder.find(document)]
    )
    mentions = [mention for mention in found if len(mention.candidates) > 1]
    for term, of_term in grouped((mention.term, mention) for mention in mentions).items():
        learned.prepare(term, of_term[:PREPARED_MENTIONS])
    for mention, ranking in zip(mentions, learned.score(mentions), strict=True):
        winner = ranking.winner or ""
        if not (right := gold.get((mention.document.hash, mention.spans))):
            continue
        is_defined = long_form(mention.document.text, mention.spans[0])
        kind = (
            "defined short forms"
            if is_defined
            else "words"
            if mention.term.islower()
            else "other short forms"
        )
        for each in "all", kind:
            tallies[each].update(
                highlights=1,
                offered=not right.isdisjoint(mention.candidates),
                suggested=winner in right,
                local=winner.startswith("LOCAL:"),
            )
    for kind, tally in sorted(tallies.items()):
        count = tally.pop("highlights")
        report(name, kind=kind, highlights=count, **{key: round(n / count, 3) for key, n in tally.items()})


def coverage(data: Path) -> None:
    finder = TermFinder(open_vocabulary())
    sample = islice(read(data / "medline" / "sample03.xml.gz", Report()), ABSTRACTS)
    counts = [len(finder.mentions(item.document)) for item in sample]
    highlighted = round(sum(map(bool, counts)) / len(counts), 3)
    report("coverage", abstracts=len(counts), highlighted=highlighted, median=statistics.median(counts))


def main(data: Path, keep: Path | None) -> None:
    corpus = medmentions(data)
    odd, even = ([item for item in corpus if int(item.document.id) % 2 == rest] for rest in (1, 0))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build_from_odd(path := keep or Path(scratch, "odd"), odd)
        measure("MedMentions, even PMIDs", Vocabulary(path), even)
    for name in "bc5cdr-dev", "ncbi-disease-dev":
        measure(name, open_vocabulary(), list(read(data / "corpora" / f"{name}.pubtator.gz", Report())))
    coverage(data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path)
    main(**vars(parser.parse_args()))
