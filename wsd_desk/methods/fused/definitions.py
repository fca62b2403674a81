"""A short form that its text defines is ranked by how its long form matches each candidate's names.

Its candidates mostly come from that long form, so their profile could not be prepared, and would add little.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.methods.fused.lexicon import MAX_NAMES, SAME_NAME, mesh_ids, phrase
from wsd_desk.methods.fused.profiles import UNKNOWN_IDF
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.network import Network
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Concept, ConceptId, Mention
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import STOP_WORDS, stem_words
from wsd_desk.text.tokens import words

WEIGHTS = RESOURCES / "definitions.npz"
_MATCHES = (
    *("long form similarity", "long form is name", "title similarity", "long form is title", "coverage"),
    *("holds a name", "is in a name", "words in names", "last word in names", "words in definition"),
)
_FACTS = "known", "is heading", "has definition", "names", "is name"
_SHARED = "defined", "in capitals", "candidates", "words"
DEFINED_FEATURES = (*_MATCHES, *_FACTS, *_SHARED, "long form is nearest")
PRIORS = slice(len(_MATCHES), len(_MATCHES) + len(_FACTS))
"""These of the features say what is known of a sense, whatever the long form."""
_SAME_NAME = 4 * (SAME_NAME - 0.5)  # in the units of "long form similarity"
_KNOWN, _IS_NAME = map(DEFINED_FEATURES.index, ("known", "is name"))
_MAX_DEFINITION = 2000  # characters
_STOP_WORDS = STOP_WORDS - {"a", "i", "t"}  # as in vitamin A, type I and T cell


class DefinedForm(NamedTuple):
    """Mentions that have all this in common are ranked alike."""

    long: str
    term: str
    in_capitals: bool
    candidates: tuple[ConceptId, ...]
    is_listed: bool
    """This says that a corpus listed the candidates, so that none came from the long form."""


class _Sense(NamedTuple):
    """A name is its stems in sorted order, without stop words."""

    names: list[str]
    stems: str
    """This is one `phrase` of all the names."""
    definition: str
    facts: tuple[float, ...]


class _LongForm(NamedTuple):
    name: str
    last: str
    shares: dict[str, float]
    """This is each stem's share of their summed IDF."""


def definition(mention: Mention) -> DefinedForm | None:
    """Return what a mention's text defines it as, if anything."""
    if not (long := long_form(mention.document.text, (mention.start, mention.end))):
        return None
    candidates, is_listed = tuple(sorted(mention.candidates)), mention.origin == "imported"
    return DefinedForm(long, mention.term, is_abbreviation(mention.text), candidates, is_listed)


class DefinitionReader:
    """This computes the features of definitions, and remembers the names of the latest concepts."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._stored = lru_cache(maxsize=1024)(lambda concept: _sense(knowledge.vocabulary.concept(concept)))

    def settling(self, defined: DefinedForm) -> list[list[float]] | None:
        """Return the features of a definition, if it is all that its mention is ranked by.

        It is if it names just one candidate, or brought one. Among a term's own senses the context decides otherwise.
        """
        features = self._features(defined)
        if sum(names_it(row) and row[-1] > 0 for row in features) == 1:
            return features
        others = (c for c, row in zip(defined.candidates, features, strict=True) if not row[_IS_NAME])
        return features if not defined.is_listed and any(map(self._stored, others)) else None

    def _features(self, defined: DefinedForm) -> list[list[float]]:
        """Return the `DEFINED_FEATURES` of each candidate."""
        long, size = self._long_form(defined.long), len(defined.candidates)
        own = self._knowledge.vocabulary.senses(defined.term)
        shared = 1, defined.in_capitals, math.log(size / 2), math.log(len(long.shares) / 2)
        rows = []
        for concept in defined.candidates:
            if sense := self._stored(concept) or _sense(self._knowledge.defined(concept)):
                rows.append([*_matches(long, sense), *sense.facts, concept in own, *shared])
            else:
                rows.append([*[0] * (len(_MATCHES) + len(_FACTS)), *shared])
        nearest = max(0.4, *(row[0] for row in rows))
        return [[*row, 2 * (row[0] >= nearest)] for row in rows]

    def _long_form(self, long: str) -> _LongForm:
        background, kept = self._knowledge.background, _telling(long)
        ids, stems = background.word_ids(kept).tolist(), stem_words(kept)
        weights = {
            s: 1 + (background.idf.item(n) if n >= 0 else UNKNOWN_IDF)
            for s, n in zip(stems, ids, strict=True)
        }
        total = sum(weights.values())
        return _LongForm(" ".join(sorted(stems)), stems[-1], {s: w / total for s, w in weights.items()})


def names_it(features: np.ndarray | list[float]) -> bool:
    """Tell from a candidate's features whether the long form is as good as one of its names."""
    return features[0] >= _SAME_NAME


def logits_of(network: Network, features: np.ndarray) -> np.ndarray:
    """Return the logits. An unknown candidate has that of "none of them", so that it wins if no other fits."""
    return network.logits(features) * features[..., _KNOWN]


def support_of(features: np.ndarray) -> np.ndarray:
    """Return the `SUPPORT` features. Those that tell of citations are 0, since none was read."""
    return features @ _supporting()


@cache
def _supporting() -> np.ndarray:
    return np.equal.outer(DEFINED_FEATURES, SUPPORT).astype(float)


def _telling(text: str) -> list[str]:
    """Return a text's words without its stop words, unless it has no others."""
    every = words(text)
    return [word for word in every if word not in _STOP_WORDS] or every or [""]


def _sense(concept: Concept | None) -> _Sense | None:
    if concept is None:
        return None
    texts = list(dict.fromkeys([concept.name, *(name.text for name in concept.names)]))
    texts[1:] = sorted(texts[1:], key=len)[: 2 * MAX_NAMES] if len(texts) > 2 * MAX_NAMES else texts[1:]
    stemmed = (stem_words(_telling(text.partition(" (")[0])) for text in texts)
    names = list(dict.fromkeys([" ".join(sorted(stems)) for stems in stemmed]))
    definition = " ".join([each.text for each in concept.definitions])[:_MAX_DEFINITION].lower()
    facts = 1, bool(mesh_ids(concept)), bool(definition), math.log(len(names)) / 2
    return _Sense(names, phrase(names), definition, facts)


def _matches(long: _LongForm, sense: _Sense) -> tuple[float, ...]:
    """Return the `_MATCHES` of a long form with a sense."""
    nearest = process.extractOne(long.name, sense.names, scorer=fuzz.ratio)
    alike, title = nearest[1] / 100 if nearest else 0, fuzz.ratio(long.name, sense.names[0]) / 100
    shares, size = long.shares, len(long.shares)
    coverage = holds = inside = 0.0
    wanted = {stem for stem in shares if f" {stem} " in sense.stems}
    for name in [set(name.split(" ")) for name in sense.names] if wanted else ():
        if common := len(wanted & name):
            overlap = common / (size + len(name) - common)
            coverage = max(coverage, overlap)
            if common == len(name):
                holds = max(holds, sum(shares[stem] for stem in sorted(name)))
            if common == size:
                inside = max(inside, overlap)
    return (
        *(4 * max(0, alike - 0.5), 2 * (alike > 0.99), 4 * max(0, title - 0.5), title > 0.99),
        *(2 * coverage, 2 * holds, 2 * inside),
        2 * sum(share for stem, share in shares.items() if stem in wanted),
        long.last in wanted,
        sum(share for stem, share in shares.items() if len(stem) > 2 and stem[:7] in sense.definition),
    )
