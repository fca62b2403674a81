"""The names that are nearest to a string give a vocabulary's nearest concepts, for linking and for search."""

from typing import NamedTuple

import numpy as np

from wsd_desk.records import ConceptId
from wsd_desk.text.tokens import fold
from wsd_desk.vocabulary.arrays import ArrayFile
from wsd_desk.vocabulary.graph import Nodes
from wsd_desk.vocabulary.near import NameIndex
from wsd_desk.vocabulary.terms import term_key, term_of

MAX_QUERY = 500
_NAMES_A_CONCEPT = (6, 200)  # for each concept asked for, so many names are looked at, or more if need be
_SHORTLIST = 40
_PREFERRED, _BEGINS = 1.2, 1.05  # a search favours preferred names, and those that begin as the query does


class NearName(NamedTuple):
    """This name of a concept resembles a string. The similarity is 1 if they have the same words."""

    concept: ConceptId
    name: str
    similarity: float
    preferred: bool


class NameSearch:
    """The index holds each concept's names side by side, with the preferred one first."""

    def __init__(self, indexes: ArrayFile, numbering: Nodes) -> None:
        self._indexes, self._numbering, self._index = indexes, numbering, NameIndex(indexes)
        self._nodes, self._starts = indexes["name_nodes"], indexes["name_starts"]

    def near(self, text: str, limit: int, trusting: bool) -> list[NearName]:
        found = self._nearest(text, limit, False, trusting)
        return [
            NearName(self._numbering.id(node), name, fit, preferred) for node, name, fit, preferred in found
        ]

    def nodes(self, query: str, limit: int, floor: float) -> list[int]:
        """Return the nodes that bear the query as a name, then the nearest that are at least `floor` similar."""
        if query.endswith(" s"):  # a word has begun, which a term would drop as a possessive
            query = f"{query[:-1]}S"
        rows, folded = self._indexes.rows("term_keys", term_key(term_of(query))), fold(query)
        exact = set(self._indexes["term_nodes"][rows].tolist())
        scores = dict.fromkeys(sorted(exact), 0.0)
        for node, name, similarity, preferred in self._nearest(query, max(limit, _SHORTLIST), True):
            if similarity >= floor:
                bonus = _PREFERRED**preferred * _BEGINS ** fold(name).startswith(folded)
                scores[node] = similarity * bonus
        return sorted(scores, key=lambda node: (node not in exact, -scores[node]))

    def _nearest(
        self, text: str, limit: int, typed: bool, trusting: bool = False
    ) -> list[tuple[int, str, float, bool]]:
        """Return the nearest nodes, each with its nearest name, the similarity, and whether the name is preferred."""
        for each in _NAMES_A_CONCEPT:
            names, similarities = self._index.ranked(
                text[:MAX_QUERY], each * limit, typed=typed, trusting=trusting
            )
            nodes = self._nodes[names]
            if len(names) < each * limit or len(set(nodes.tolist())) >= limit:
                break
        preferred = (names == 0) | (self._nodes[names - 1] != nodes)
        order = np.lexsort((~preferred, -similarities * np.where(preferred & typed, _PREFERRED, 1)))
        best = order[np.sort(np.unique(nodes[order], return_index=True)[1])[:limit]]
        texts = self._indexes.texts("name_text", self._starts[names[best]], self._starts[names[best] + 1])
        return list(
            zip(
                nodes[best].tolist(),
                texts,
                similarities[best].tolist(),
                preferred[best].tolist(),
                strict=True,
            )
        )
