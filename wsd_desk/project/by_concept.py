"""These queries find gold by its concept, and mentions by what curators have said of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import orjson

from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import ANSWERS, encode, subject_spans
from wsd_desk.project.index import Index, split_ids
from wsd_desk.project.store import AMONG
from wsd_desk.records import ConceptId, Mention, MentionKey

_GOLD = "mentions INDEXED BY by_gold WHERE status = 'gold'"
_UNSEALED = "(readers = '' OR curator = ?1 OR instr(readers, char(31) || ?1 || char(31)))"


class GoldPlace(NamedTuple):
    """This says where a mention is without loading its document, which `document` numbers."""

    document: int
    start: int
    spans: str
    term: str


class ConceptLists:
    """These are as of the last refresh. Gold that names no concept goes under its outcome, such as `none`."""

    def __init__(self, index: Index) -> None:
        self._project, self._rows = index.project, index.rows

    def terms(self) -> dict[ConceptId, Counter[str]]:
        """Count each concept's gold mentions by their terms."""
        counts: dict[ConceptId, Counter[str]] = defaultdict(Counter)
        sql = f"SELECT gold, outcome, term, count(*) FROM {_GOLD} GROUP BY gold, outcome, term"
        for cell, outcome, term, count in self._rows(sql):
            for concept in split_ids(cell) or (outcome,):
                counts[concept][term] += count
        return dict(counts)

    def senses(self, term: str) -> Counter[ConceptId]:
        """Count a term's gold mentions by their concepts."""
        counts = Counter[ConceptId]()
        sql = "SELECT gold, count(*) FROM mentions WHERE status = 'gold' AND term = ? GROUP BY +gold"
        for cell, count in self._rows(sql, [term]):
            counts.update(dict.fromkeys(split_ids(cell), count))
        return counts

    def documents(self) -> dict[ConceptId, int]:
        """Count the documents in which each concept is gold."""
        found: dict[ConceptId, set[int]] = defaultdict(set)
        sql = f"SELECT gold, outcome, json_group_array(document) FROM {_GOLD} GROUP BY gold, outcome"
        for cell, outcome, numbers in self._rows(sql):
            for concept in split_ids(cell) or (outcome,):
                found[concept].update(orjson.loads(numbers))
        return {concept: len(numbers) for concept, numbers in found.items()}

    def concepts(self, curator: str = "") -> set[ConceptId]:
        """Give the concepts that gold names, or the curator's own answers that are not gold yet."""
        own = self._rows("SELECT DISTINCT concepts FROM said WHERE curator = ?", [curator_key(curator)])
        return {
            id_
            for cell in (*self._rows(f"SELECT DISTINCT gold FROM {_GOLD}"), *own)
            for id_ in split_ids(cell[0])
        }

    def _cells_with(self, concepts: Collection[ConceptId]) -> str | None:
        """Encode the values of the index's gold column that hold one of these concepts."""
        several = self._rows(f"SELECT DISTINCT gold FROM {_GOLD} AND instr(gold, char(31))")
        return encode(
            [*concepts, *(cell for (cell,) in several if any(c in concepts for c in split_ids(cell)))]
        )

    def places(self, concept: ConceptId, term: str | None = None) -> list[GoldPlace]:
        """List a concept's gold mentions in reading order."""
        columns, of_term = ", ".join(GoldPlace._fields), "term = coalesce(?, term)"
        rows = self._rows(
            f"SELECT {columns} FROM {_GOLD} AND gold {AMONG} AND {of_term}",
            [self._cells_with([concept]), term],
        ) or self._rows(
            f"SELECT {columns} FROM {_GOLD} AND gold = '' AND outcome = ? AND {of_term}", [concept, term]
        )
        return sorted(map(GoldPlace._make, rows))

    def mentions(self, places: Sequence[GoldPlace]) -> dict[GoldPlace, Mention]:
        """Load the mentions at some places, without their candidates."""
        documents = dict(self._project.documents({place.document for place in places}))
        return {
            each: Mention(documents[each.document], subject_spans(each.spans), each.term, ())
            for each in places
            if each.document in documents
        }

    def unsettled(self, concept: ConceptId, term: str | None, reader: str) -> list[GoldPlace]:
        """List the mentions that are not gold, and have an answer with this concept which `reader` may see."""
        sql = f"""
            SELECT {", ".join(GoldPlace._fields)}, concepts FROM said
            WHERE {_UNSEALED} AND instr(concepts, ?2) AND term = coalesce(?3, term)"""
        rows = self._rows(sql, [curator_key(reader), concept, term])
        return sorted({GoldPlace._make(row[:-1]) for row in rows if concept in split_ids(row[-1])})

    def documents_with(self, concepts: Collection[ConceptId], curator: str) -> set[int]:
        """Number the documents in which gold, or the curator's own answer, names one of these concepts."""
        sql = f"SELECT json_group_array(document) FROM {_GOLD} AND gold {AMONG}"
        found = set(orjson.loads(self._rows(sql, [self._cells_with(concepts)])[0][0]))
        sql = "SELECT document, concepts FROM said WHERE curator = ? AND concepts != ''"
        own = self._rows(sql, [curator_key(curator)])
        return found | {number for number, cell in own if any(id_ in concepts for id_ in split_ids(cell))}

    def notes(self, reader: str) -> list[tuple[int, str]]:
        """List the notes that `reader` may see, each after its document's number."""
        return self._rows(
            f"SELECT document, note FROM said WHERE note != '' AND {_UNSEALED}", [curator_key(reader)]
        )

    def audited(self) -> set[MentionKey]:
        """Give the mentions whose gold, as it now is, has been checked in an audit."""
        rows = self._rows("SELECT hash, spans FROM audited JOIN documents ON number = document")
        return {(document, subject_spans(spans)) for document, spans in rows}

    def recorded_names(self) -> dict[ConceptId, str]:
        """Give concepts' names as decisions recorded them, for a project that lacks its vocabulary."""
        sql = f"""
            SELECT DISTINCT json_extract(json, '$.decision.concepts', '$.decision.names') FROM entries
            WHERE kind IN {ANSWERS} AND json_valid(json)"""
        pairs = (orjson.loads(both) for (both,) in self._project.file.rows(sql))
        return {
            id_: name
            for ids, names in pairs
            for id_, name in zip(ids or (), names or (), strict=False)
            if name
        }
