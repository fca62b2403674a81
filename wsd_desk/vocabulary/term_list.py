"""The terms that a curator lists are found here, whether or not the vocabulary has them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from wsd_desk.text.capitals import in_running_case
from wsd_desk.text.non_terms import NonTerms
from wsd_desk.text.readings import Reading, name_words, readings, with_brackets
from wsd_desk.vocabulary.terms import forms, term_of

Place = tuple[int, int, str]
"""A place is where a term starts and ends, and the term."""

_SENTENCE_END = re.compile(r"[;!?]\s|\n\s*\n|(?:\w{3}|\W)\.\s+[A-Z]")
_CLAUSE_END = re.compile(r"[a-z]{3}[,:.]\s+[A-Za-z]{3}")
_forms = lru_cache(maxsize=50_000)(forms)


class ListedTerms:
    """Any string can be listed: a stop word, a phrase of any length, or a symbol that has no word in it."""

    def __init__(self, typed: Iterable[str]) -> None:
        terms = {text: term_of(text) for text in typed if text.strip()}
        self.terms = frozenset(terms.values())
        self._symbols = [term for term in self.terms if not name_words(term)]
        self._beginnings = {
            part for term in self.terms for part in accumulate(term.split(" "), "{} {}".format)
        }
        # A term has lost its commas, but two words with one between them are seldom the term.
        self._pairs = {term for term in self.terms if term.count(" ") == 1}
        self._pairs -= {term for text, term in terms.items() if _CLAUSE_END.search(text)}

    def find_all(self, text: str) -> list[Place]:
        """Find every place of a term. Places may overlap."""
        if not self.terms:
            return []
        plain, *others = readings(text)
        plain, non_terms = in_running_case(text, plain, self.terms.__contains__), NonTerms(text)
        found = [place for one in (*others, plain) for place in self._places(text, one)]
        found = [place for place in found if place[:2] not in non_terms]
        for symbol in self._symbols:
            found += [(*place.span(), symbol) for place in re.finditer(re.escape(symbol), text)]
        return found

    def _places(self, text: str, reading: Reading) -> Iterator[Place]:
        both, starts, ends = list(map(_forms, reading.written)), reading.starts, reading.ends
        for first, (alone, phrase) in enumerate(both):
            if alone in self.terms and reading.has_phrase(first, first):
                yield starts[first], ends[first], alone
            last = first
            while phrase in self._beginnings and (last := last + 1) < len(both):
                phrase = f"{phrase} {both[last][1]}"
                if phrase in self.terms and reading.has_phrase(first, last):
                    span = starts[first], ends[last]
                    parted = phrase in self._pairs and _CLAUSE_END.search(text, *span)
                    if not (parted or _SENTENCE_END.search(text, *span)):
                        yield *with_brackets(text, span), phrase
