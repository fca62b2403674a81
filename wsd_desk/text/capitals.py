"""Words in a title that is all capitals are read as they would be in running text."""

import re
from bisect import bisect_left
from collections.abc import Callable

from wsd_desk.text.readings import Reading
from wsd_desk.text.stems import STOP_WORDS
from wsd_desk.text.tokens import fold

_CAPITALS = re.compile(r"[A-Z](?=[^a-z]{3})(?<!\w.)(?:[^a-z.:\r\n]{8,}|(?<![^\r\n].)[^a-z.:\r\n]{3,})\b")
_JOINING_WORDS = frozenset({"THE", "OF", "AND", "IN", "ON", "WITH", "FOR", "TO", "BY", "FROM", "AFTER"})
_LIKE_A_WORD = re.compile(
    r"(?=.{4})(?:[^\W\dAEIOUY]{0,3}[AEIOUY]+)(?:[^\W\dAEIOUY]{1,4}[AEIOUY]+)*[^\W\dAEIOUY]{0,4}"
)
_LINE_START = re.compile(r"(?:^|[\r\n])[\W\d]*\Z")  # with any number or bullet
_LINE_END = re.compile(r"[^\w\r\n]*(?:[\r\n]|$)")
_LIST = re.compile(r"[,;/]")


def in_running_case(text: str, reading: Reading, is_short_form: Callable[[str], bool]) -> Reading:
    """Lower the case of the words in all-capitals titles and headings, unless they are known short forms."""
    written = reading.written
    for run in _CAPITALS.finditer(text):
        positions = range(bisect_left(reading.starts, run.start()), bisect_left(reading.starts, run.end()))
        if _is_title(text, run, written[positions.start : positions.stop]):
            written = written.copy() if written is reading.written else written
            for n in positions:
                word = fold(written[n])
                if word in STOP_WORDS or (len(word) > 2 and word.isalpha() and not is_short_form(written[n])):
                    written[n] = word
    return reading if written is reading.written else reading._replace(written=written)


def _is_title(text: str, run: re.Match[str], words: list[str]) -> bool:
    """Tell a title from a row of short forms, such as "ELISA, PCR, FISH" or "the COLD trial"."""
    starts_line = bool(_LINE_START.search(text, max(0, run.start() - 10), run.start()))
    if len(words) == 1:
        is_line = starts_line and text[run.end() : run.end() + 1] in ("\r", "\n")
        return is_line and bool(_LIKE_A_WORD.fullmatch(words[0]))
    if len(run[0]) > 10 and not _JOINING_WORDS.isdisjoint(words):
        return True
    like_words = sum(bool(_LIKE_A_WORD.fullmatch(word)) for word in words)
    if starts_line and (not run.start() or _LINE_END.match(text, run.end())):
        return like_words >= 2
    return like_words >= 3 and not _LIST.search(run[0])
