"""This module gathers what the vocabulary says of a sense, as words that can be looked for in a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from rapidfuzz import fuzz, process

from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, ConceptId
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.stems import is_content, stem_words, stems
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.graph import BROADER, NARROWER, RELATED
from wsd_desk.vocabulary.starter import usage

SAME_NAME = 0.9
"""This is the similarity from which a long form is taken for a name."""
MAX_NAMES = 60
MAX_RELATIVES = 30  # narrower ones, and as many others
MAX_DEFINED = 300  # words
MAX_LONG_FORMS = 200


@dataclass(frozen=True)
class SenseLexicon:
    """A lexicon holds the folded words of a sense. It is empty for a sense that nobody has defined."""

    concept: Concept | None = None
    title: list[str] = field(default_factory=list)
    names: list[list[str]] = field(default_factory=list)
    """The names run from the shortest, and leave out the term itself."""
    searched: list[list[str]] = field(default_factory=list)
    """These are the names that mean nothing else, even in lower case."""
    phrases: list[str] = field(default_factory=list)
    """These are the names' stems, as `phrase` joins them."""
    own: list[str] = field(default_factory=list)
    """These are the names, as written, that are the term itself."""
    defined: list[str] = field(default_factory=list)
    relatives: list[Concept] = field(default_factory=list)
    collocations: tuple[str, ...] = ()
    cues: list[str] = field(default_factory=list)
    """These words are typical of the sentence around the sense."""

    @property
    def headings(self) -> list[str]:
        return mesh_ids(self.concept) if self.concept else []


def mesh_ids(concept: Concept) -> list[str]:
    return [code for code in (concept.id, *concept.codes) if code.startswith("MESH:")]


def sense_lexicons(knowledge: Knowledge, term: str, candidates: Sequence[ConceptId]) -> list[SenseLexicon]:
    """Return the lexicons of a term's senses, with the collocations that tell these senses apart.

    Collocations were written against the starter's rivals. They say nothing if only one sense has any, and one that
    spells another candidate's name is no sign of its own sense.
    """
    senses = [_lexicon(knowledge, concept, term) for concept in candidates]
    if sum(bool(sense.collocations) for sense in senses) < 2:
        return [replace(sense, collocations=(), cues=[]) if sense.collocations else sense for sense in senses]
    taken = {name for sense in senses if not sense.collocations for name in sense.phrases}

    def is_free(collocation: str) -> bool:
        return phrase(stem_words(words(collocation.replace("_", term)))) not in taken

    return (
        [replace(s, collocations=tuple(filter(is_free, s.collocations))) for s in senses] if taken else senses
    )


def _lexicon(knowledge: Knowledge, concept_id: ConceptId, term: str) -> SenseLexicon:
    vocabulary, concept = knowledge.vocabulary, knowledge.concept(concept_id)
    if concept is None:
        return SenseLexicon()
    term_stems = stem_words(words(term))
    names: dict[tuple[str, ...], str] = {}
    own = []
    for text in dict.fromkeys([concept.name, *(name.text for name in concept.names)]):
        text = text.partition(" (")[0]
        folded = words(text)
        if stem_words(folded) == term_stems:
            own.append(text)
        elif any(map(is_content, folded)) and len(text) > 2:
            names.setdefault(tuple(folded), text)
    kept = sorted(names, key=lambda name: ("," in names[name], len(name)))[:MAX_NAMES]
    groups = (NARROWER, BROADER + RELATED) if concept_id in vocabulary else ()
    nodes = (vocabulary.neighbours(concept_id, kinds)[:MAX_RELATIVES].tolist() for kinds in groups)
    return SenseLexicon(
        concept,
        words(concept.name),
        [list(name) for name in kept],
        [list(name) for name in kept if len(name) > 1 or _is_plain(vocabulary, concept_id, names[name])],
        list(dict.fromkeys(phrase(stem_words(name)) for name in kept)),
        own,
        words(" ".join(definition.text for definition in concept.definitions))[:MAX_DEFINED],
        [vocabulary.concept_at(node) for pair in zip_longest(*nodes) for node in pair if node is not None],
        usage(concept_id).collocations if any(not is_abbreviation(name) for name in own) else (),
        words(" ".join(usage(concept_id).cues)),
    )


def _is_plain(vocabulary: Vocabulary, concept: ConceptId, name: str) -> bool:
    return len(name) > (5 if name.isupper() else 3) and vocabulary.senses(name) in ((), (concept,))


def phrase(stemmed: Sequence[str]) -> str:
    """Join stems with a space at each end, so that one phrase is found in another only as whole words."""
    return f" {' '.join(stemmed)} "


def name_similarities(long_form: str, senses: Sequence[Sequence[str]]) -> list[float]:
    """Return how nearly a long form is one of each sense's phrases, from 0 to 1, in any order of words."""
    wanted = phrase(stem_words(words(long_form)))
    nearest = (process.extractOne(wanted, phrases, scorer=fuzz.token_sort_ratio) for phrases in senses)
    return [found[1] / 100 if found else 0.0 for found in nearest]


def name_coverage(long_form: str, senses: Sequence[Sequence[str]]) -> list[float]:
    """Return for each sense how far the stems of its nearest phrase and of a long form are the same, from 0 to 1."""
    wanted = set(stems(long_form))
    return [
        max(
            (len(wanted & name) / len(wanted | name) for name in map(set, map(str.split, phrases))), default=0
        )
        for phrases in senses
    ]


def assigned(long_forms: Sequence[str], senses: Sequence[SenseLexicon]) -> list[list[str]]:
    """Return the long forms, out of the first few, that are most like each sense's names."""
    theirs: list[list[str]] = [[] for _ in senses]
    for long in long_forms[:MAX_LONG_FORMS]:
        alike = name_similarities(long, [sense.phrases for sense in senses])
        bar = max(SAME_NAME, *alike)
        for longs, value in zip(theirs, alike, strict=True):
            if value >= bar:
                longs.append(long)
    return theirs


def spellings(term: str) -> list[str]:
    """Return how a term may be written as a short form."""
    return list(dict.fromkeys([term, term.upper(), term + "s"]))


def spells(term: str, names: Sequence[Sequence[str]]) -> bool:
    """Tell whether the term could be short for one of the names."""
    letters = "".join(words(term))
    for name in names:
        rest = iter("".join(name))
        if letters and name[0][0] == letters[0] and all(letter in rest for letter in letters):
            return True
    return False
