"""The names that abstracts give to concepts are gathered here, for the starter to know more long forms than MeSH."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from wsd_desk.formats import Report, read
from wsd_desk.records import AnnotatedDocument, ConceptId
from wsd_desk.text.abbreviations import definitions, is_abbreviation
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import starter
from wsd_desk.vocabulary.starter import MEDMENTIONS_SOURCE, PUBMED_SOURCE, AttestedName, StarterSense
from wsd_desk.vocabulary.terms import term_of

MAX_WORDS = 6
_PLAIN = re.compile(r"[^\W_][\w' -]*[^\W_]")


def rrf_rows(data: Path, table: str) -> Iterator[list[str]]:
    with gzip.open(data / "open-rrf" / f"{table}.RRF.gz", "rt", encoding="utf-8") as lines:
        yield from (line.split("|") for line in lines)


def rrf_types(data: Path) -> Mapping[ConceptId, list[str]]:
    types = defaultdict(list)
    for cui, tui, *_ in rrf_rows(data, "MRSTY"):
        types[cui].append(tui)
    return types


def medmentions(data: Path) -> list[AnnotatedDocument]:
    return list(read(data / "corpora" / "medmentions-dev.pubtator.gz", Report()))


def annotated_names(
    corpus: Iterable[AnnotatedDocument], senses: Sequence[StarterSense]
) -> Iterator[AttestedName]:
    """Yield the phrases and long forms that annotators took for a name of a concept, the commonest first.

    An annotator who found no concept used a broader one. So a string needs most of its documents to agree, and one
    that is in a single document counts only for a new concept whose strings all have a word in common with it.
    """
    documents: dict[str, dict[ConceptId, set[str]]] = defaultdict(lambda: defaultdict(set))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    types, defined = {}, set()
    for item in corpus:
        defined |= {term_of(found.long) for found in definitions(item.document.text)}
        for answer in item.answers:
            text = re.sub(r"\s*-\s*", "-", answer.mention.text)
            if _PLAIN.fullmatch(text) and not is_abbreviation(text) and len(answer.decision.concepts) == 1:
                (concept,), term = answer.decision.concepts, term_of(text)
                documents[term][concept].add(item.document.id)
                spellings[term][text] += 1
                types[concept] = [
                    s.entity_type for s in answer.decision.sources if s.entity_type[1:].isdigit()
                ]
    strings = defaultdict(list)
    for term, concepts in documents.items():
        for concept in concepts:
            strings[concept].append(_stems(term))
    known = {sense.id for sense in senses} | {descriptor.cui for descriptor in starter.descriptors()}
    ambiguous = {term_of(term) for sense in senses for term in sense.terms}
    found = []
    for term, concepts in documents.items():
        count, concept = max((len(seen), concept) for concept, seen in concepts.items())
        parts = term.split()
        # A mere phrase must not hide an ambiguous word inside it.
        is_name = term in defined or (len(parts) > 1 and ambiguous.isdisjoint(parts))
        is_specific = concept not in known and all(_stems(term) & other for other in strings[concept])
        is_agreed = 2 * count > sum(map(len, concepts.values())) and (count > 1 or is_specific)
        if is_name and is_agreed and len(parts) <= MAX_WORDS and (term, concept) not in _in_mesh():
            found.append((concept, -count, len(term), _usual(spellings[term])))
    for concept, *_, text in sorted(found):
        yield AttestedName(concept, text, MEDMENTIONS_SOURCE, () if concept in known else types[concept][:1])


def defined_names(data: Path) -> Iterator[AttestedName]:
    """Yield the long forms that a citation defines, that name one concept of `open-rrf`, and that MeSH lacks."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted((data / "medline").glob("*.xml.gz")):
        for item in read(path, Report()):
            for long in {found.long for found in definitions(item.document.text)}:
                spellings[term_of(long)][long] += _PLAIN.fullmatch(long) is not None
    bearers = defaultdict(set)
    for row in rrf_rows(data, "MRCONSO"):
        if spellings.get(term := term_of(row[14]), Counter()).total():
            bearers[term].add(row[0])
    types, known = rrf_types(data), {descriptor.cui for descriptor in starter.descriptors()}
    meant = {term: ids & known or ids for term, ids in bearers.items()}  # a descriptor rather than its twins
    found = [(*ids, -spellings[term].total(), term) for term, ids in meant.items() if len(ids) == 1]
    for concept, _, term in sorted(found):
        if (term, concept) not in _in_mesh() and not is_abbreviation(text := _usual(spellings[term])):
            yield AttestedName(concept, text, PUBMED_SOURCE, () if concept in known else types[concept])


def write_names(names: Iterable[AttestedName]) -> None:
    rows = ["\t".join([name.id, name.text, name.source, "|".join(name.types)]) for name in names]
    (starter.FOLDER / "names.tsv").write_text("\n".join(["id\tname\tsource\ttypes", *rows, ""]), "utf-8")


@cache
def _in_mesh() -> set[tuple[str, ConceptId]]:
    return {(term_of(name), d.cui) for d in starter.descriptors() for name in (d.name, *d.synonyms)}


def _stems(term: str) -> set[str]:
    return set(stem_words([word for word in words(term) if is_content(word)]))


def _usual(spellings: Counter[str]) -> str:
    """Choose the spelling with the fewest capitals, since a title has more, and then the commonest."""
    return min(spellings, key=lambda text: (sum(map(str.isupper, text)), -spellings[text], text))
