"""The prior weighs all that needs no context: the linker's probability, the term's labels and the reference gold.

It is the same for most mentions of a string, and so is computed once for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import exp, lgamma, log1p
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wsd_desk.linking.candidates import MAX_CANDIDATES
from wsd_desk.linking.reference import form_of
from wsd_desk.linking.wording import Wording, wording_of
from wsd_desk.methods.fused.learned.counts import SenseTally
from wsd_desk.methods.fused.learned.reference_gold import Lookup, ReferenceGold
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Candidate, ConceptId, Mention, Provenance
from wsd_desk.text.abbreviations import is_abbreviation

_FACTS = (
    *("exact", "long form", "gold", "near", "guess", "known", "popularity"),
    *("whole list", "abbreviation", "defined", "lexicon", "referenced"),
)
_COUNTED = (
    *("documents", "chosen", "lift", "share", "leads", "repeats", "total", "others"),
    *("same form", "share of form", "lift of form", "total of form"),
)
FEATURES = (
    *("linker logit", "linker probability", "linker lift", "linker nil", "candidates", "all linked"),
    *_FACTS,
    *(f"{source} {name}" for source in ("labels", "reference") for name in _COUNTED),
    "same habits",
)
_WAYS = Provenance.EXACT, Provenance.LONG_FORM, Provenance.GOLD, Provenance.APPROXIMATE
_LINKED = set(_WAYS)
_fields = attrgetter(*Candidate.__slots__)  # a tuple of these is quicker to hash and compare
_concept = attrgetter("concept")
_FIRST = 3  # a list that has so many of the linker's best candidates is its own
_MIN_PROBABILITY = 1e-4
_MIN_TAUGHT = 0.4  # of a sense's share of the labels
_MAX_DOCUMENTS = 200  # larger counts are scaled down to the sizes that the models were fitted on
_CONCENTRATION, _SAME_HABIT_ODDS = 0.3, 5
_MAX_WORTH = 30  # documents; no two corpora are more alike than that
_MAX_CACHED = 20_000  # mentions, and as many questions
MAX_QUICK = 8000
"""So many of a quick linker's questions are kept, and as many of their rankings."""


@dataclass(eq=False, slots=True)
class Question:
    """A question is all that the prior knows of a mention but for its term's labels. Like mentions share one."""

    term: str
    wording: str
    """This is the span in lower case, with its short forms written out."""
    form: int
    entry: Lookup
    own: frozenset[str]
    """These are the keys of the references' documents that are the mention's own."""
    candidates: tuple[Candidate, ...]
    """These are sorted by id."""
    concepts: tuple[ConceptId, ...]
    listed: tuple[ConceptId, ...]
    """These are the same concepts in the mention's order."""
    whole: bool
    """This says that the list is the linker's own, with near matches."""
    guesses: tuple[bool, ...]
    """A guess is a near match that only fills the list."""
    known: tuple[bool, ...]
    facts: list[tuple[float, ...]]
    """Each candidate has the linker's probability, and then the `_FACTS`."""


class Contest(NamedTuple):
    """A contest is between some senses of a term. If they are `profiled`, `corpus` scores them."""

    term: str
    senses: tuple[ConceptId, ...]
    profiled: bool


class Counted(NamedTuple):
    """This is a question with each candidate's counts among the labels and in the reference gold."""

    question: Question
    labels: list[SenseTally]
    reference: list[SenseTally]

    @property
    def rivals(self) -> list[int]:
        """These are the positions of the candidates that are senses of the term, and not just guesses."""
        return [
            at for at, guess in enumerate(self.question.guesses) if not guess or self.labels[at].documents
        ]

    @property
    def contest(self) -> Contest:
        question, rivals = self.question, self.rivals
        senses = tuple(question.concepts[at] for at in rivals)
        known = sum(question.known[at] for at in rivals)
        # One known sense is worth a profile only against a sense that nothing else speaks for.
        listed = any(not _LINKED.intersection(question.candidates[at].provenance) for at in rivals)
        return Contest(question.term, senses, known > 1 or (known == 1 and listed))

    @property
    def informed(self) -> bool:
        """This says whether anything at all is known of any candidate."""
        return (
            any(self.question.known)
            or any(tally.documents for tally in (*self.labels, *self.reference))
            or any(_LINKED.intersection(each.provenance) for each in self.question.candidates)
        )


@dataclass(eq=False, slots=True)
class _Alike:
    """This stands for mentions that the linker cannot tell apart, and holds their question for one lexicon."""

    version: int
    question: Question


class Questions:
    """This asks the linker about mentions. After a change of the lexicon it asks once for all that were alike."""

    def __init__(self, knowledge: Knowledge, reference: ReferenceGold) -> None:
        self._knowledge, self._reference = knowledge, reference
        self._by_mention: dict[tuple, _Alike] = {}
        self._by_answer: dict[tuple, _Alike] = {}
        self._surplus = 0  # the candidates of very long lists, each of which counts as a question

    def __call__(self, mentions: Sequence[Mention]) -> list[Question]:
        known, linker, lexicon = self._by_mention, self._knowledge.linker, self._knowledge.lexicon
        if max(len(known), len(self._by_answer)) + self._surplus > (
            MAX_QUICK if linker.is_quick else _MAX_CACHED
        ):
            known.clear()
            self._by_answer, self._surplus = {}, 0
        version = lexicon.version
        if linker.is_quick:  # its mentions are asked about once
            weighed = zip(mentions, linker.weigh(mentions), strict=True)
            return [self._alike(mention, answer, version).question for mention, answer in weighed]
        # A document that has gold is left out of the lexicon, so its answers are its own.
        keys = [
            (d.hash, d.id, m.spans, m.term, m.candidates, m.origin, (d.hash in lexicon) * version)
            for m in mentions
            for d in (m.document,)
        ]
        found = list(map(known.get, keys))
        due = {each or row: row for row, each in enumerate(found) if not each or each.version != version}
        asked = [mentions[row] for row in due.values()]
        for row, mention, answer in zip(due.values(), asked, linker.weigh(asked), strict=True):
            renewed = self._alike(mention, answer, version)
            if alike := found[row]:
                alike.version, alike.question = version, renewed.question
            else:
                found[row] = known[keys[row]] = renewed
        return [each.question for each in found if each]

    def _alike(self, mention: Mention, weighed: Sequence[Candidate], version: int) -> _Alike:
        entry, own = self._reference.entry(mention), self._reference.keys(mention.document)
        answer, wording = map(_fields, weighed), wording_of(mention)
        key = version, wording, mention.candidates, mention.origin, entry, own, *answer
        if (alike := self._by_answer.get(key)) is None:
            question = self._made(mention, wording, tuple(sorted(weighed, key=_concept)), entry, own)
            alike = self._by_answer[key] = _Alike(version, question)
            self._surplus += len(weighed) * (len(weighed) > 2 * MAX_CANDIDATES)
        return alike

    def _made(
        self,
        mention: Mention,
        wording: Wording,
        candidates: tuple[Candidate, ...],
        entry: Lookup,
        own: frozenset[str],
    ) -> Question:
        knowledge, reference = self._knowledge, self._reference
        ways = [_ways(each.provenance) for each in candidates]
        whole = any(each[-1] for each in ways) and self._is_whole_list(mention)
        shared = (
            *(whole, is_abbreviation(mention.text), bool(entry.long)),
            *(log1p(min(len(knowledge.lexicon), 1000)) / 4, reference.applies),
        )
        concepts = tuple(map(_concept, candidates))
        guesses = tuple([whole and each[-1] for each in ways])
        known = tuple([id_ in knowledge.vocabulary or bool(knowledge.defined(id_)) for id_ in concepts])
        facts = [
            (
                *(each.probability, *how, guess, is_known),
                log1p(min(reference.popularity(each.concept, own), _MAX_DOCUMENTS)) / 2,
                *shared,
            )
            for each, how, guess, is_known in zip(candidates, ways, guesses, known, strict=True)
        ]
        named = mention.term, wording.text.lower(), form_of(mention), entry, own
        listed = tuple(dict.fromkeys(mention.candidates))
        return Question(*named, candidates, concepts, listed, whole, guesses, known, facts)

    def _is_whole_list(self, mention: Mention) -> bool:
        """Tell the linker's own list from one such as a benchmark's, whose every entry is a sense."""
        size = len(mention.candidates)
        return size >= MAX_CANDIDATES or len(self._knowledge.linker.propose([mention], _FIRST)[0]) == size


@cache
def _ways(provenance: tuple[Provenance, ...]) -> tuple[bool, ...]:
    return tuple(how in provenance for how in _WAYS)


def features(asked: Sequence[Counted]) -> np.ndarray:
    """Return the `FEATURES` by question, candidate and name. The questions must have equally many candidates."""
    table = np.array([each.question.facts for each in asked], np.float64)
    chances, facts = table[:, :, 0].clip(_MIN_PROBABILITY), table[:, :, 1:]
    labels = _count_features([each.labels for each in asked])
    # The linker does not see the labels in an open mention's own document.
    taught = labels[_COUNTED.index("share")] * (facts[:, :, _FACTS.index("lexicon")] > 0)
    chances = np.maximum(chances, _MIN_TAUGHT * taught)
    size, offered = chances.shape[1], chances.sum(1, keepdims=True)
    nil = (1 - offered).clip(10 * _MIN_PROBABILITY)
    linked = facts[:, :, : _FACTS.index("guess")].max(2).min(1, keepdims=True)
    columns = [
        *(np.log(chances / nil) / 3, chances, np.log(chances / chances.max(1, keepdims=True)) / 3, nil),
        *(np.log(size) / 2, linked),
        *facts.transpose(2, 0, 1),
        *labels,
        *_count_features([each.reference for each in asked]),
        np.array([[_same_habits(each.labels, each.reference)] for each in asked]),
    ]
    return stacked(columns, chances.shape)


def stacked(columns: Sequence[np.ndarray | float], shape: tuple[int, ...]) -> np.ndarray:
    """Lay out features that broadcast to a shape along a further axis."""
    laid = np.empty((len(columns), *shape))
    for row, column in zip(laid, columns, strict=True):
        row[...] = column
    return np.moveaxis(laid, 0, -1)


def _same_habits(labels: Sequence[SenseTally], reference: Sequence[SenseTally]) -> float:
    """Return the probability that a term's labels were drawn as the reference's were, and not by another habit.

    Both hypotheses are Dirichlet-multinomial, over the senses that either has chosen and all others as one.
    """
    if not labels[0].total or not reference[0].total:
        return 1
    pairs = [(own.documents, theirs.documents) for own, theirs in zip(labels, reference, strict=True)]
    inside = list(map(sum, zip(*pairs, strict=True)))
    pairs = [*filter(any, pairs), (labels[0].total - inside[0], reference[0].total - inside[1])]

    def likelihood(weight: float) -> float:
        alphas = [(own, _CONCENTRATION + weight * theirs) for own, theirs in pairs]
        total = sum(alpha for _, alpha in alphas)
        return (
            sum(lgamma(a + own) - lgamma(a) for own, a in alphas)
            + lgamma(total)
            - lgamma(total + labels[0].total)
        )

    lead = likelihood(min(1, _MAX_WORTH / reference[0].total)) - likelihood(0)
    return 1 / (1 + exp(min(-lead, 30)) / _SAME_HABIT_ODDS)


def _count_features(tallies: list[list[SenseTally]]) -> list[np.ndarray]:
    """Return the `_COUNTED` features, each by question and candidate."""
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(tallies)), np.float64)
    counts = flat.reshape(len(tallies), -1, len(SenseTally._fields))
    counts *= _MAX_DOCUMENTS / counts[:, :, 3:4].clip(_MAX_DOCUMENTS)
    documents, formed, mentions, total, formed_total = counts.transpose(2, 0, 1)
    most = documents.max(1, keepdims=True)
    return [
        *(np.log1p(documents) / 2, documents.clip(max=1), np.log((documents + 0.3) / (most + 0.3)) / 2),
        *(
            documents / (total + 0.5),
            (documents == most) & (most > 0),
            np.log((mentions + 1) / (documents + 1)),
        ),
        *(np.log1p(total) / 3, (total - documents.sum(1, keepdims=True)) / (total + 0.5)),
        *(np.log1p(formed) / 2, formed / (formed_total + 0.5)),
        *(np.log((formed + 0.3) / (formed.max(1, keepdims=True) + 0.3)) / 2, np.log1p(formed_total) / 3),
    ]
