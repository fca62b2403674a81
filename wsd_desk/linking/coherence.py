"""A document's other words bear on a mention: they may name a candidate, or spell out an undefined short form."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from wsd_desk.linking.features import Pool
from wsd_desk.linking.matching import Matcher
from wsd_desk.linking.wording import Wording
from wsd_desk.linking.words import stems_of
from wsd_desk.records import Candidate, ConceptId, Provenance
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.stems import STOP_WORDS, stem_words
from wsd_desk.text.tokens import tokenize, words

_WAYS = BRACKET, INITIALS, LETTERS, LONGER = range(4)
COHERENCE_FEATURES = (
    *("log_odds", "new", "probability", "best", "abbreviation"),
    *("by_bracket", "by_initials", "by_letters", "by_longer", "best_guess"),
    *("named", "times_named", "parent_named", "child_named", "words_present", "words_absent"),
)

_MAX_WORDS = 5  # of a long form
_MAX_SHORT_FORM = 7  # letters
_MAX_GUESSES = 6
_FLOOR = -7.0  # log odds


class _Contents(NamedTuple):
    """This is what a text says."""

    terms: list[tuple[frozenset[str], str]]  # the stems and the text of each, the commonest first
    naming: dict[ConceptId, list[tuple[frozenset[str], int]]]  # the stems and the count of each one's terms
    stems: frozenset[str]


class Coherence:
    """This describes a wording's candidates in one text, and adds those that only the text suggests."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._contents = lru_cache(64)(self._read)
        self._parents = lru_cache(64)(self._read_parents)

    def pool(
        self, text: str, wording: Wording, found: list[Candidate], link: Callable[[str], Sequence[Candidate]]
    ) -> Pool:
        """Return the candidates and their `COHERENCE_FEATURES`. `link` gives another string's own candidates."""
        contents, own = self._contents(text), stems_of(wording.text)
        is_short = wording.text == wording.written and _may_be_short_form(wording.written)
        guesses = [(LONGER, name) for stems, name in contents.terms if own and own < stems]
        if is_short:
            guesses = [*_long_forms(text, wording.written), *guesses]
        every, support = {each.concept: each for each in found}, dict[ConceptId, list[float]]()
        linked = ((way, name, best) for way, name in dict.fromkeys(guesses) for best in link(name)[:1])
        for way, name, best in islice(linked, _MAX_GUESSES):
            ways = (Provenance.LONG_FORM,) * (way != LONGER) + (Provenance.APPROXIMATE,)
            every.setdefault(best.concept, Candidate(best.concept, ways, name))
            chances = support.setdefault(best.concept, [0.0] * len(_WAYS))
            chances[way] = max(chances[way], best.probability)
        none = max(1 - sum(each.probability for each in found), 1e-6)
        whole = found[0].probability if found else 0, is_short
        guessed = max((max(chances[:LONGER]) for chances in support.values()), default=0)
        parents, rows = self._parents(text), []

        def times(concept: ConceptId) -> int:
            # A part of the mention is no news.
            naming = contents.naming.get(concept)
            return sum([count for stems, count in naming if not stems <= own]) if naming else 0

        for concept, each in every.items():
            further = stems_of(each.matched.lower()) - own
            present, named = len(further & contents.stems), times(concept)
            rows.append((
                max(math.log(each.probability / none + 1e-9), _FLOOR), not each.probability, each.probability, *whole,
                *support.get(concept, [0] * len(_WAYS)), guessed,
                named > 0, min(math.log1p(named), 3) / 2,
                any(map(times, self._matcher.parents(concept))), any(map(times, parents.get(concept, ()))),
                bool(further) and present == len(further), min(len(further) - present, 2) / 2,
            ))  # fmt: skip
        provenance, matched = [c.provenance for c in every.values()], [c.matched for c in every.values()]
        return Pool(list(every), provenance, matched, np.array(rows, np.float32))

    def _read(self, text: str) -> _Contents:
        matches = self._matcher.vocabulary.find(text)
        counts, last = Counter(match.term for match in matches), {match.term: match for match in matches}
        contents = _Contents([], {}, frozenset(stem_words(set(tokenize(text).words))))
        for term, count in counts.most_common():
            match, stems = last[term], stems_of(term)
            contents.terms.append((stems, text[match.start : match.end]))
            for concept in match.concepts:
                contents.naming.setdefault(concept, []).append((stems, count))
        return contents

    def _read_parents(self, text: str) -> dict[ConceptId, list[ConceptId]]:
        """Return the parents of the concepts that a text names, each with those children."""
        children: dict[ConceptId, list[ConceptId]] = {}
        for concept in self._contents(text).naming:
            for parent in self._matcher.parents(concept):
                children.setdefault(parent, []).append(concept)
        return children


def _may_be_short_form(written: str) -> bool:
    letters = "".join(words(written))
    return 0 < len(letters) <= _MAX_SHORT_FORM and (
        written.isupper() or is_abbreviation(written, in_text=False)
    )


def _long_forms(text: str, short: str) -> Iterator[tuple[int, str]]:
    """Yield the runs of words that a short form may stand for, the likeliest first, and how each was found."""
    tokens = tokenize(text)
    folded, starts, ends = tokens.words, tokens.starts, tokens.ends
    if bracket := re.search(rf"(?<=\w) ?[(\[]{re.escape(short)}[)\],;]", text):
        last = tokens.covering((bracket.start() - 1, bracket.start())).stop - 1
        for first in range(max(0, last + 1 - _MAX_WORDS), last + 1):
            yield BRACKET, text[starts[first] : ends[last]]
    letters = "".join(words(short[:-1] if short.endswith("s") and short[:-1].isupper() else short))
    spelled, runs = re.compile(".*?".join(map(re.escape, letters))), Counter[tuple[int, str]]()
    for first in [n for n, word in enumerate(folded) if word[0] == letters[0] and word not in STOP_WORDS]:
        for last in range(first, min(first + _MAX_WORDS, len(folded))):
            run = [word for word in folded[first : last + 1] if word not in STOP_WORDS]
            if run[-1][0] not in letters or run[-1] == letters or len(run) > len(letters):
                break
            if run[-1] == folded[last] and spelled.match("".join(run)):
                way = INITIALS if len(run) == len(letters) > 1 else LETTERS
                runs[way, text[starts[first] : ends[last]].lower()] += 1
    yield from sorted(runs, key=lambda run: (run[0], -runs[run]))
