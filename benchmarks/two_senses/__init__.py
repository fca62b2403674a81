"""These short texts use one word in two senses, and are labelled with the starter's.

A line is a text in which `[lead|metal]` marks a mention. `senses.tsv` lists the ids that are right for each mark.
"""

import re
from pathlib import Path

from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import Document, Label
from wsd_desk.vocabulary import Vocabulary

_FOLDER = Path(__file__).parent
_MARK = re.compile(r"\[([^|\]]+)\|([^\]]+)\]")


def labels(name: str, vocabulary: Vocabulary) -> list[Label]:
    """Return the marked mentions of the set `development`, `blind` or `demo`."""
    senses = {
        (term, mark): tuple(ids.split())
        for term, mark, ids in (row.split("\t") for row in _lines("senses.tsv"))
    }
    finder, found = TermFinder(vocabulary), []
    for line in _lines(f"{name}.txt"):
        document = Document(_MARK.sub(r"\1", line))
        for mark in _MARK.finditer(line):
            start = len(_MARK.sub(r"\1", line[: mark.start()]))
            mention = finder.mention_at(document, (start, start + len(mark[1])))
            found.append(Label(mention, senses[mention.term, mark[2]]))
    return found


def _lines(name: str) -> list[str]:
    return [line for line in (_FOLDER / name).read_text("utf-8").splitlines() if not line.startswith("#")]
