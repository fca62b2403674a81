"""The profiles of a vocabulary's commonest ambiguous terms are made ahead, so that new text need not wait for them."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from wsd_desk.background import Background
from wsd_desk.methods.fused.cache import ProfileName
from wsd_desk.methods.fused.stored import packed, pair_key, write_prepared
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress, silent
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.stats import ambiguous_terms

_CONSIDERED = 10  # terms, for each sense that may be prepared
_OFTEN_READ = 700  # terms, for which the time to read one matters more than its room
_TOGETHER = 0.05  # a guess at how often a phrase's rarest word stands beside each of the others


def commonest(knowledge: Knowledge, senses: int) -> list[ProfileName]:
    """List the ambiguous terms that the background uses most, until they have so many senses in all."""
    vocabulary, chosen = knowledge.vocabulary, []
    terms = ambiguous_terms(vocabulary, _CONSIDERED * senses)
    uses = {term: _uses(knowledge.background, term) for term in terms}
    for term in sorted(filter(uses.get, terms), key=lambda term: (-uses[term], term)):
        candidates = tuple(sorted(vocabulary.senses(term)))
        if len(candidates) <= senses:
            senses -= len(candidates)
            chosen.append(ProfileName(term, candidates))
    return chosen


def prepare(
    knowledge: Knowledge,
    names: Sequence[ProfileName],
    path: Path,
    progress: Progress = silent,
    others: Iterable[tuple[bytes, bytes]] = (),
    uncompressed: int = _OFTEN_READ,
) -> None:
    """Write a file of profiles, which are given commonest first, and of `others`: further rows, with their keys."""
    pair = pair_key(knowledge.vocabulary.info, knowledge.background.info)

    def row(number: int) -> tuple[bytes, bytes]:
        progress(f"Preparing the terms of “{knowledge.vocabulary.info.name}”", number, len(names))
        level = 0 if number < uncompressed else 6
        return names[number].key(pair), packed(names[number].make(knowledge), level)

    write_prepared(path, chain(map(row, range(len(names))), others))


def _uses(background: Background, term: str) -> float:
    """Count the citations that have a term or its plural.

    A phrase's count is guessed from its words' if there is no index, and also, below 1, if no citation has it.
    """
    found, guessed = 0, 0.0
    for ids in (background.word_ids(words(form)) for form in (term, f"{term}s")):
        if len(ids) and ids.min() >= 0:
            guessed += background.document_counts[ids].min() * _TOGETHER ** (len(ids) - 1)
            found += len(background.index.phrase(ids)) if background.index and len(ids) > 1 else 0
    if background.index is None or len(words(term)) == 1:
        return guessed
    return found or guessed / (guessed + 1)
