"""Whatever method gave it, evidence leads with reasons in plain words, and no stop word or letter is telling."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from wsd_desk.phrases import shortened, single_spaced
from wsd_desk.records import Clue, Clues, ConceptId, Document, Evidence, Ranking, Span
from wsd_desk.text.stems import STOP_WORDS
from wsd_desk.text.tokens import tokenize, words

MAX_REASONS = 3
SMALL_WORDS = "(stop words and single letters)"
_NAMED = 3  # words in one reason
_MIN_SHARE = 0.1  # of the strongest word's weight, for another to be named beside it


def is_telling(word: str) -> bool:
    """Tell whether a folded word may be shown as evidence."""
    return len(word) > 1 and word not in STOP_WORDS


def telling_spans(document: Document, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Return the runs of telling words in some spans."""
    tokens = tokenize(document.text)
    runs = (
        (start, end, list(run))
        for start, end in spans
        for telling, run in groupby(tokens.covering((start, end)), lambda at: is_telling(tokens.words[at]))
        if telling
    )
    return tuple(
        (max(start, tokens.starts[run[0]]), min(end, tokens.ends[run[-1]])) for start, end, run in runs
    )


def naming(sentence: str, document: Document, clues: Iterable[Clue], sign: int = 1) -> tuple[Clue, ...]:
    """Return one reason, or none, in which `{}` stands for the words that count most for the sense, or against it."""
    found: dict[str, Clue] = {}
    for clue in sorted(clues, key=lambda clue: -sign * (clue.value or 0)):
        least = _MIN_SHARE * max((abs(each.value or 0) for each in found.values()), default=0)
        if sign * (clue.value or 0) <= least or len(found) == _NAMED:
            break
        if telling_spans(document, clue.spans):
            text = shortened(single_spaced(document.text[slice(*clue.spans[0])]), 30)
            found.setdefault(text.casefold(), replace(clue, label=f"“{text}”"))
    if not found:
        return ()
    *first, last = (clue.label for clue in found.values())
    listed = f"{', '.join(first)} and {last}" if first else last
    spans = tuple(span for clue in found.values() for span in clue.spans)
    return (Clue(sentence.replace("{}", listed, 1), spans=spans),)


def standing(ranking: Ranking, concept: ConceptId, name: Callable[[ConceptId], str]) -> Clue:
    """Say how a candidate compares with its strongest rival."""
    rivals = sorted(ranking.scores.keys() - {concept})
    if not rivals:
        return Clue("it is the only candidate")
    rival = name(max(rivals, key=ranking.scores.__getitem__))
    if concept not in ranking.winners:
        return Clue(f"the evidence for {rival} is stronger")
    return Clue(f"the evidence for {rival} is {'weaker' if ranking.winner else 'just as strong'}")


def for_curators(evidence: Evidence, document: Document) -> Evidence:
    """Make the reasons whole sentences, and take stop words and single letters out of all the evidence."""
    reasons = (replace(clue, label=_sentence(clue.label)) for clue in evidence.reasons[:MAX_REASONS])
    return replace(
        evidence,
        sections=tuple(_without_small_words(section, document) for section in evidence.sections),
        reasons=_placed(reasons, document),
    )


def _sentence(phrase: str) -> str:
    """A name such as "mRNA" keeps its spelling."""
    first = phrase[:1].upper() if phrase.partition(" ")[0].islower() else phrase[:1]
    return f"{first}{phrase[1:].removesuffix('.')}."


def _placed(clues: Iterable[Clue], document: Document) -> tuple[Clue, ...]:
    return tuple(replace(clue, spans=telling_spans(document, clue.spans)) for clue in clues)


def _without_small_words(section: Clues, document: Document) -> Clues:
    """Their share of a sum stays, as one row."""
    small = [clue for clue in section.clues if _is_small(clue)]
    kept: Sequence[Clue] = _placed((clue for clue in section.clues if clue not in small), document)
    if small and section.total is not None:
        kept = [*kept, Clue(SMALL_WORDS, sum(clue.value or 0 for clue in small))]
    return replace(section, clues=tuple(kept))


def _is_small(clue: Clue) -> bool:
    """Tell whether a clue is named after words of a text, of which none is telling."""
    named = words(clue.label)
    is_words = bool(named) and (bool(clue.spans) or clue.label == " ".join(filter(str.isalpha, named)))
    return is_words and clue.value is not None and not any(map(is_telling, named))
