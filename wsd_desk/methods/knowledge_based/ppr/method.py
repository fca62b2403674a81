"""`ppr` is personalised PageRank over the vocabulary's relations, as in Jimeno-Yepes and Aronson (2010)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.evidence import summed
from wsd_desk.methods.knowledge_based.ppr.paths import likeliest_path
from wsd_desk.methods.knowledge_based.ppr.push import PushedWalks
from wsd_desk.methods.knowledge_based.ppr.walks import ExactWalks, RankQuery
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, ConceptId, Document, Evidence, Mention, Ranking, SenseCaveat, Span
from wsd_desk.vocabulary.graph import KINDS, NEVER_KEPT

_EXACT_SIZE = (
    300_000  # nodes and links, each in both directions: solving takes milliseconds a candidate at worst
)
_TIE_TOLERANCE = 1e-5  # ranks this close differ by rounding alone
_IN_DICTIONARY = re.compile(r"[^()\[\]]{3,50}").fullmatch  # the names that the paper keeps
_PATHS = 6
_TERMS = 40  # scored at once; all of a full text's would need a table of its candidates by its concepts
_ALONE = Ranking.cannot_tell("no other concept in the text")
_Ranks = tuple[list[ConceptId], np.ndarray]
"""These are the candidates that the vocabulary has, and what each gets from each row of the context."""


@dataclass(frozen=True, eq=False)
class ContextConcepts:
    """Row i of a document's concepts is a sense of the term `terms[owners[i]]`. A term's senses share one weight."""

    terms: dict[str, list[Span]]
    owners: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray

    def without(self, terms: Sequence[str]) -> np.ndarray:
        """Tell for each row whether it belongs to none of some terms."""
        counted = np.ones(len(self.nodes), bool)
        for term in terms:
            counted[self._rows.get(term, slice(0))] = False
        return counted

    @cached_property
    def _rows(self) -> dict[str, slice]:
        bounds = self.owners.searchsorted(np.arange(len(self.terms) + 1)).tolist()
        return dict(zip(self.terms, map(slice, bounds, bounds[1:]), strict=True))


class Ppr(Method):
    title = "Personalised PageRank from the context's concepts"

    @dataclass(frozen=True)
    class Settings:
        damping: float = setting(0.85, "The chance that a walk goes on.", minimum=0.05, maximum=0.95)
        without: tuple[str, ...] = setting(
            (),
            "Kinds of relation to leave out, each with its inverse. AQ, QB and XR always are.",
            choices=(*KINDS, *NEVER_KEPT),
        )
        solver: Literal["auto", "exact", "push"] = setting(
            "auto", "Auto solves a small graph exactly, and pushes walks out locally in a large one."
        )

    def setup(self) -> None:
        self._graph = graph = self.knowledge.vocabulary.graph(frozenset(self.settings.without))
        if not len(graph.indices):
            raise DeskError(
                "the vocabulary has no relations" + " of other kinds" * bool(self.settings.without)
            )
        solver = self.settings.solver
        exact = solver == "exact" or (solver == "auto" and len(graph) + len(graph.indices) <= _EXACT_SIZE)
        self._walks = (ExactWalks if exact else PushedWalks)(graph, self.settings.damping)
        self._node = lru_cache(maxsize=1 << 16)(self.knowledge.vocabulary.numbering.node)
        self._term = lru_cache(maxsize=4096)(self.knowledge.vocabulary.term)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return in_groups(mentions, lambda mention: mention.document, self._score_document)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        context = self.context(mention.document)
        ((ranking, (known, ranks)),) = self._answers(context, [mention])
        if not ranking.scores:
            return Evidence(f"ppr cannot tell: {ranking.reason}")
        score = ranking.scores[concept]
        if not score:
            return Evidence(
                f"No walk from the context reaches this sense: it {self._lack(concept) or 'is too far'}."
            )
        given = ranks[known.index(concept)]
        given = given * score / given.sum()
        terms = list(context.terms)
        rows = np.argsort(-given, kind="stable")[: np.count_nonzero(given)].tolist()
        clues = []
        for place, row in enumerate(rows):
            term = terms[context.owners[row]]
            # Only the strongest are shown by name, and a name costs a look-up.
            name = self._name(context.nodes[row]) if place < 20 else term
            detail = "" if name.casefold() == term.casefold() else f"“{term}”"
            clues.append(Clue(name, float(given[row]), tuple(context.terms[term]), detail))
        target = self._node(concept)
        starts = list(dict.fromkeys(context.nodes[rows].tolist()))[:_PATHS]
        paths = filter(None, (likeliest_path(self._graph, start, target) for start in starts))
        return Evidence(
            f"{score:.0%} of the candidates' PageRank, by walks from {counted(len(rows), 'concept')} of the context. "
            f"This sense is related to {self._graph.degrees[target]:,}.",
            (summed("From the context", clues, score),),
            tuple(tuple(map(self._name, path)) for path in paths),
            naming("the vocabulary's relations lead to it from {}", mention.document, clues)
            or (Clue("no telling word of the text is related to it"),),
        )

    def _score_document(self, document: Document, mentions: list[Mention]) -> list[Ranking]:
        context = self.context(document)
        turns = {term: n // _TERMS for n, term in enumerate(dict.fromkeys(m.term for m in mentions))}
        return in_groups(
            mentions,
            lambda mention: turns[mention.term],
            lambda _, some: [ranking for ranking, _ in self._answers(context, some)],
        )

    def context(self, document: Document) -> ContextConcepts:
        terms: dict[str, list[Span]] = {}
        senses: dict[str, Sequence[ConceptId]] = {}
        for match in self.knowledge.vocabulary.find(document.text):
            if _IN_DICTIONARY(document.text, match.start, match.end):
                terms.setdefault(match.term, []).append((match.start, match.end))
                senses[match.term] = match.concepts
        sizes = np.array([len(concepts) for concepts in senses.values()], int)
        owners = np.repeat(np.arange(len(sizes)), sizes)
        nodes = np.array([self._node(c) for concepts in senses.values() for c in concepts], int)
        return ContextConcepts(terms, owners, nodes, 1 / (len(sizes) * sizes[owners]))

    def _answers(self, context: ContextConcepts, mentions: Sequence[Mention]) -> list[tuple[Ranking, _Ranks]]:
        keys = [(m.term, self._term(m.text), tuple(sorted(m.candidates))) for m in mentions]
        known = {key: [c for c in key[2] if self._node(c) >= 0] for key in dict.fromkeys(keys)}
        # The term itself is no context: its senses would only vote for themselves.
        queries = [
            RankQuery(np.array([self._node(c) for c in concepts], int), context.without(key[:2]))
            for key, concepts in known.items()
        ]
        found = self._walks.ranks(context.nodes, context.weights, queries)
        answers = {}
        for (key, concepts), query, rows in zip(known.items(), queries, found, strict=True):
            sums = dict.fromkeys(key[2], 0.0) | dict(zip(concepts, rows.sum(1).tolist(), strict=True))
            answers[key] = self._rank(sums) if query.counted.any() else _ALONE, (concepts, rows)
        return [answers[key] for key in keys]

    def _rank(self, sums: dict[ConceptId, float]) -> Ranking:
        lacks = [SenseCaveat("{} " + lack, c) for c in sums if not sums[c] and (lack := self._lack(c))]
        if not any(sums.values()):
            return Ranking.cannot_tell("no path from the context", *lacks)
        level = np.inf
        for concept in sorted(sums, key=sums.__getitem__, reverse=True):
            level = sums[concept] = level if sums[concept] >= level * (1 - _TIE_TOLERANCE) else sums[concept]
        total = sum(sums.values())
        return Ranking({concept: rank / total for concept, rank in sums.items()}, *lacks)

    def _lack(self, concept: ConceptId) -> str:
        if (node := self._node(concept)) < 0:
            return "is not in the vocabulary"
        return "" if self._graph.degrees[node] else "has no relations"

    def _name(self, node: int) -> str:
        return self.knowledge.vocabulary.name(self.knowledge.vocabulary.numbering.id(node))
