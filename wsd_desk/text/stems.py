"""This module holds the stop words, and gives Porter stems."""

import threading
from collections.abc import Iterable

import Stemmer

from wsd_desk.text.tokens import words

_STOP_WORDS = """
a about above across after again against all almost along already also although always am among amongst an
and another any are around as at be became because become becomes been before being below between both but
by can cannot could did do does doing done down due during each eg either else etc even ever every few for
from further had has have having he hence her here herein hers him his how however i ie if in into is it its
itself just less many may me might more moreover most mostly much must my neither never nevertheless no nor
not now of off often on once one only onto or other others otherwise our ours out over own per perhaps quite
rather s same several shall she should since so some such t than that the their theirs them themselves then
there thereafter thereby therefore these they this those though through throughout thus to together too
toward towards under unless until up upon us very via vs was we well were what whatever when where whereas
whereby whether which while who whom whose why will with within without would yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_MAX_CACHED = 50_000  # words


class _Stems(dict[str, str]):
    """This remembers stems. The stemmer's own cache takes ten times as long to answer."""

    _local = threading.local()  # a stemmer has state, so each thread needs its own

    def __missing__(self, word: str) -> str:
        if not hasattr(self._local, "stemmer"):
            self._local.stemmer = Stemmer.Stemmer("porter", 0)
        if len(self) > _MAX_CACHED:
            self.clear()
        stem = self[word] = self._local.stemmer.stemWord(word)
        return stem


_STEMS = _Stems()


def is_content(word: str) -> bool:
    """Tell whether a folded word is a content word: neither a stop word nor a number."""
    return word not in STOP_WORDS and not word.isdigit()


def stem_words(folded: Iterable[str]) -> list[str]:
    """Return the Porter stem of each word."""
    return list(map(_STEMS.__getitem__, folded))


def stems(text: str) -> list[str]:
    """Return the stems of a text's content words."""
    return stem_words(filter(is_content, words(text)))
