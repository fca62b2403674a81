"""Lists and counts over a whole project. Most come from the index, so they are as of the last refresh."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import orjson

from wsd_desk.iterables import chunks, grouped
from wsd_desk.project.answers import curator_key, decision_of, mention_of, read_answers
from wsd_desk.project.entries import (
    ANSWERS,
    DocumentLog,
    Kind,
    encode,
    spans_subject,
    standing,
    subject_spans,
)
from wsd_desk.project.gold import Status, counting
from wsd_desk.project.index import ANY_STATUS, Index, Reader, random_key, split_ids
from wsd_desk.project.renaming import current_term
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.store import AMONG
from wsd_desk.records import Answer, ConceptId, Decision, Label, Mention
from wsd_desk.text.tokens import tokenize

Show = Literal["all", "open", "done", "unsettled", "disputed", "flagged"]
"""`done` ones are finished. `unsettled` ones have a mention that is waiting, unsure or disputed."""
Place = tuple[int, int, str]
"""A mention's place is its document's number, its start and its spans, as the index has them."""
Order = Literal["reading", "term", "random"]

_SHOW = {
    "all": "1",
    "open": "open > 0",
    "done": "gold = mentions",
    "unsettled": "open + gold < mentions",
    "disputed": "disputed > 0",
    "flagged": "flagged > 0",
}
_PLACE = ("document", "start", "spans")
_ORDERS = {"reading": _PLACE, "term": ("term", *_PLACE), "random": ("random_key", *_PLACE)}


class DocumentRow(NamedTuple):
    number: int
    hash: str
    id: str
    title: str
    mentions: int
    open: int
    disputed: int
    flagged: int
    gold: int
    finished: bool = False


class TermRow(NamedTuple):
    term: str
    mentions: int
    open: int
    gold: int
    disputed: int


class MentionRow(NamedTuple):
    """A row describes a mention without loading its document, which `document` numbers."""

    document: int
    start: int
    spans: str
    random_key: int
    status: Status
    gold: tuple[ConceptId, ...]
    candidates: tuple[ConceptId, ...]


@dataclass(frozen=True, slots=True)
class ImportRow:
    id: str
    name: str
    when: str
    documents: int
    decisions: int


@dataclass(frozen=True, slots=True)
class Event:
    """An event is a line of a mention's history. With neither `decision` nor `text`, something was taken back."""

    kind: Kind
    who: str
    when: str
    stands: bool
    decision: Decision | None = None
    text: str = ""


class Lists:
    """These are the queries over a whole project, which a `Desk` offers as `desk.lists`."""

    def __init__(
        self,
        index: Index,
        refresh: Callable[[], object],
        read: Reader,
        digits: Callable[[Mention, list[tuple[ConceptId, ...]]], dict[ConceptId, int]],
        current_id: Callable[[ConceptId], ConceptId],
    ) -> None:
        self._index, self._project, self._rows = index, index.project, index.rows
        self._refresh, self._read, self._digits = refresh, read, digits
        self._current_id = current_id

    def document_numbers(self, search: str = "", show: Show = "all") -> list[int]:
        """List documents in reading order. `search` keeps those with words that begin as its words do."""
        where, parameters = "(finished OR NOT mentions)" if show == "done" else _SHOW[show], []
        if words := tokenize(search).written:
            where += " AND number IN (SELECT rowid FROM texts WHERE texts MATCH ?)"
            parameters.append(" ".join(f'"{word}"*' for word in words))
        sql = f"SELECT json_group_array(number) FROM documents WHERE {where}"
        return sorted(orjson.loads(self._rows(sql, parameters)[0][0]))

    def documents(self, numbers: Sequence[int] | None = None) -> list[DocumentRow]:
        """Give the rows of these documents, or of all, in reading order."""
        where, parameters = ("1", []) if numbers is None else (f"number {AMONG}", [encode(list(numbers))])
        return list(map(DocumentRow._make, self._rows(f"SELECT * FROM documents WHERE {where}", parameters)))

    def terms(self, search: str = "", show: Show = "all") -> list[TermRow]:
        """List the terms that contain `search`, commonest first. Terms have no flags: `flagged` keeps all."""
        sql = f"""
            SELECT term, sum(count) AS mentions, sum(count * (status = 'open')) AS open,
                sum(count * (status = 'gold')) AS gold, sum(count * (status = 'disputed')) AS disputed
            FROM tallies GROUP BY term HAVING mentions AND {_SHOW["all" if show == "flagged" else show]}
            ORDER BY mentions DESC, term"""
        wanted = search.strip().casefold()
        return [row for row in map(TermRow._make, self._rows(sql)) if wanted in row.term.casefold()]

    def tally(self, term: str | None = None) -> Counter[Status]:
        """Count the mentions of the project, or of a term, by their status."""
        where, parameters = _of_term(term)
        sql = f"SELECT status, sum(count) FROM tallies WHERE count AND {where} GROUP BY status"
        return Counter(dict(self._rows(sql, parameters)))

    def term_version(self, term: str) -> int:
        """Give a number that changes whenever one of the term's mentions, or its status or gold, does."""
        return self.term_versions(term).get(term, 0)

    def term_versions(self, term: str | None = None) -> dict[str, int]:
        where, parameters = _of_term(term)
        rows = self._rows(f"SELECT term, sum(version) FROM tallies WHERE {where} GROUP BY term", parameters)
        return {each: version + (self._index.generation << 48) for each, version in rows}

    def term_mentions(
        self, term: str, status: Status | None = None, sample: int | None = None
    ) -> list[Mention]:
        """List a term's mentions in reading order, or a fixed random sample of them.

        A sample has one mention a document: so many of the found ones, and as many again of the others, so that a
        benchmark's mentions are not crowded out by those found around them.
        """
        where = f"{ANY_STATUS} AND term = ? AND status = coalesce(?, status)"
        if not sample:
            return self._mentions(f"{where} ORDER BY +document, start", [term, status])
        # With min(), SQLite takes the other columns from the row that has the least value.
        where += " AND (origin = 'found') = ? GROUP BY +document HAVING min(start) >= 0 ORDER BY random_key LIMIT ?"
        return [m for found in (False, True) for m in self._mentions(where, [term, status, found, sample])]

    def term_rows(self, term: str) -> list[MentionRow]:
        columns = ", ".join(MentionRow._fields)
        rows = self._rows(f"SELECT {columns} FROM mentions WHERE {ANY_STATUS} AND term = ?", [term])
        return [MentionRow._make((*row[:-2], split_ids(row[-2]), split_ids(row[-1]))) for row in rows]

    def term_places(self, term: str, status: Status | None = None) -> list[Place]:
        """List where a term's mentions are, in reading order. That is far quicker than `term_rows`."""
        sql = f"SELECT {', '.join(_PLACE)} FROM mentions WHERE {_has(status)} AND term = ?"
        return sorted(self._rows(sql, [term]))

    def mentions_at(self, rows: Iterable[MentionRow | Place]) -> list[Mention]:
        return [
            m for row in rows for m in self._mentions("document = ? AND start = ? AND spans = ?", row[:3])
        ]

    def ordered(
        self,
        status: Status | Literal["flagged"] | None,
        count: int,
        after: Mention | None = None,
        *,
        order: Order = "reading",
        term: str | None = None,
        wrap: bool = False,
        backwards: bool = False,
    ) -> list[Mention]:
        """List the next mentions that have a status. With `wrap` the list goes on from the start, up to `after`."""
        where, values = _of_term(term)
        where += " AND " + ("flagged = 1" if status == "flagged" else _has(status))
        columns, place = _ORDERS[order], dict[str, Any](document=0)
        if after:
            place = {"document": self._project.number(after.document.hash) or 0, "start": after.start}
            place |= {
                "spans": spans_subject(after.spans),
                "term": after.term,
                "random_key": random_key(after),
            }
        if stale := self._index.stale(4, place["document"]):  # a refresh is under way: do not wait for it
            self._index.update(stale, self._read)
        if wrap:
            where += " AND document NOT IN stale"
        # A bound on the first column makes SQLite use that column's index.
        sides: list[tuple[str, list[Any]]] = [(f"{columns[0]} >= ?", ["" if order == "term" else 0])]
        if after:
            compared = f"({', '.join(columns)}) {{}} ({', '.join('?' * len(columns))})"
            signs = ("<", ">=") if backwards else (">", "<=")
            sides = [(compared.format(sign), [place[each] for each in columns]) for sign in signs[: 1 + wrap]]
        by = ", ".join(f"{column} {'DESC' if backwards else 'ASC'}" for column in columns)
        found: list[Mention] = []
        for side, bounds in sides:
            sql = f"{where} AND {side} ORDER BY {by} LIMIT ?"
            found += self._mentions(sql, [*values, *bounds, count - len(found)])
        return found

    def draw(self, start: int, count: int, term: str | None = None) -> list[Mention]:
        """List open mentions, of the project or of a term, in random order from the random key `start`."""
        where, parameters = _of_term(term)
        key = (
            "random_key" if term is None else "+random_key"
        )  # a term's own rows are far fewer than all open ones
        found: list[Mention] = []
        for side in (">=", "<"):
            sql = f"status = 'open' AND {where} AND {key} {side} ? ORDER BY {key} LIMIT ?"
            found += self._mentions(sql, [*parameters, start, count - len(found)])
        return found

    def labels(self, term: str | None = None) -> list[Label]:
        """List the gold mentions that name a concept, of the project or of a term, from which methods learn."""
        where, values = _of_term(term)
        return self._labelled(f"{where} AND status = 'gold' AND gold != '' ORDER BY +document, start", values)

    def _mentions(self, where: str, parameters: Sequence[Any]) -> list[Mention]:
        return [label.mention for label in self._labelled(where, parameters)]

    def _labelled(self, where: str, parameters: Sequence[Any]) -> list[Label]:
        sql = f"SELECT document, spans, term, candidates, origin, gold FROM mentions WHERE {where}"
        rows = self._rows(sql, parameters)
        documents = dict(self._project.documents({row[0] for row in rows}))
        return [
            Label(Mention(documents[n], subject_spans(spans), term, split_ids(ids), origin), split_ids(gold))
            for n, spans, term, ids, origin, gold in rows
            if n in documents
        ]

    def senses(self, mention: Mention) -> tuple[ConceptId, ...]:
        """List all that is on offer for a mention, in the order of their digits."""
        return tuple(self.digits(mention))

    def digits(self, mention: Mention) -> dict[ConceptId, int]:
        """Number each sense, from 1: the term's senses alike for all its mentions, and then this one's others."""
        return self._digits(mention, self.inventories(mention.term))

    def inventories(self, term: str) -> list[tuple[ConceptId, ...]]:
        """List the corpora's lists of a term's senses. An empty one stands for the vocabulary's."""
        sql = "SELECT candidates FROM inventories WHERE term = ? AND count ORDER BY rowid"
        return [split_ids(cell) for (cell,) in self._rows(sql, [term])]

    def answered(self, term: str | None = None) -> Iterator[MentionState]:
        """Refresh, then go through every mention that anybody has answered, in reading order."""
        self._refresh()
        where, parameters = _of_term(term)
        answered = "status IN ('gold', 'unsure', 'waiting', 'disputed')"
        rows = self._rows(f"SELECT DISTINCT document FROM mentions WHERE {where} AND {answered}", parameters)
        for each in self._answered_documents(sorted(number for (number,) in rows)):
            yield from (s for s in each.states.values() if term in (None, s.mention.term))

    def gold(self, term: str | None = None) -> Iterator[Answer]:
        """Refresh, then go through the decisions that stand in reading order, without reading any log."""
        self._refresh()
        where, values = _of_term(term)
        golds = (
            "golds"
            if term is None
            else "mentions INDEXED BY by_term JOIN golds USING (document, start, spans)"
        )
        where += "" if term is None else " AND status = 'gold'"
        numbers = self._rows(f"SELECT DISTINCT document FROM {golds} WHERE {where}", values)
        sql = f"SELECT document, spans, answer FROM {golds} WHERE {where} AND document BETWEEN ? AND ?"
        for chunk in chunks(sorted(number for (number,) in numbers), 500):
            found = self._rows(sql, [*values, chunk[0], chunk[-1]])
            rows = grouped((number, (subject_spans(at), json)) for number, at, json in found)
            for number, document in self._project.documents(chunk):
                for spans, json in sorted(rows.get(number, ())):
                    value = orjson.loads(json)
                    yield Answer(mention_of(document, spans, value), decision_of(value))

    def unsettled(self) -> dict[str, list[Status]]:
        """List by term the status of each mention that has been answered, but has no gold."""
        rows = self._rows(
            "SELECT term, status, count FROM tallies WHERE count AND status NOT IN ('open', 'gold')"
        )
        return grouped((term, status) for term, status, count in rows for _ in range(count))

    def answered_documents(self, numbers: Sequence[int] | None = None) -> Iterator[DocumentState]:
        """Refresh, then go through these documents or all, with only their answered mentions."""
        self._refresh()
        return self._answered_documents(self.document_numbers() if numbers is None else numbers)

    def _answered_documents(self, numbers: Sequence[int]) -> Iterator[DocumentState]:
        for _, each in self._indexed(numbers, "+status != 'open'"):
            answered = {at: s for at, s in each.states.items() if s.status != "open"}
            yield each if len(answered) == len(each.states) else replace(each, states=answered)

    def indexed_documents(self, numbers: Sequence[int]) -> Iterator[tuple[DocumentLog, DocumentState]]:
        """Go through documents' logs and states, with the mentions that the last refresh found."""
        return self._indexed(numbers, "1")

    def _indexed(self, numbers: Sequence[int], where: str) -> Iterator[tuple[DocumentLog, DocumentState]]:
        sql = f"""
            SELECT document, spans, term, candidates FROM mentions
            WHERE document {AMONG} AND {where} AND origin = 'found'"""
        for chunk in chunks(numbers, 100):
            found = defaultdict(list)  # the index remembers them, which is quicker than finding them again
            for number, spans, term, candidates in self._rows(sql, [encode(chunk)]):
                found[number].append((subject_spans(spans), term, split_ids(candidates)))
            for log in self._project.logs(chunk):
                yield log, self._read(log, [Mention(log.document, *row) for row in found[log.number]])

    def entity_types(self) -> list[str]:
        """List the entity types in use, commonest first."""
        sql = "SELECT entity_type FROM mentions WHERE entity_type != '' GROUP BY 1 ORDER BY count(*) DESC, 1"
        return [kind for (kind,) in self._rows(sql)]

    def curators(self) -> list[str]:
        """List everyone who has given an answer."""
        sql = f"SELECT DISTINCT json_extract(json, '$.decision.curator') FROM entries WHERE kind IN {ANSWERS}"
        names = self._project.curator_names()
        return sorted(
            {names.get(curator_key(name), name) for (name,) in self._project.file.rows(sql) if name}
        )

    def imports(self) -> list[ImportRow]:
        """List the imports that stand, oldest first."""
        return [
            ImportRow(
                entry.subject,
                about["name"],
                about.get("when", entry.at),
                about.get("documents", 0),
                about.get("decisions", 0),
            )
            for entry in standing(self._project.own("import"))
            if (about := entry.value)
        ]

    def history(self, mention: Mention) -> list[Event]:
        """List everything that has been said about a mention, undone things too, oldest first."""
        log, subject = self._project.log(mention.document.hash), spans_subject(mention.spans)
        entries = [entry for entry in log.entries if entry.subject == subject] if log else []
        counted = {entry.id for answer in counting(read_answers(entries)) for entry in answer.entries}
        stands = counted | {entry.id for entry in standing(entries) if entry.kind not in ANSWERS}
        events, names = [], self._project.curator_names()
        for entry in sorted(entries, key=lambda entry: entry.at):
            value, decision, text = entry.value, None, ""
            if value and entry.kind in ANSWERS:
                decision = decision_of(value)
            elif value and entry.kind == "audit":
                text = "checked and kept"
            elif value:
                text = value.get("origin", "removed") if entry.kind == "mention" else value
            who = decision.curator if decision else entry.who
            who = names.get(curator_key(who), who)
            decision = decision and replace(decision, curator=who)
            events.append(Event(entry.kind, who, entry.at, entry.id in stands, decision, text))
        return events

    def guidelines(self, term: str | None = None) -> dict[tuple[str, ConceptId], str]:
        """Give the guidelines by term and sense, which is empty for the term's own. Merged ones follow each other."""
        texts = defaultdict(set)
        for entry in standing(self._project.own("guideline")):
            noted, concept = self.guided(entry.subject)
            if term is None or current_term(term) == noted:
                texts[term or noted, concept].add(entry.value)
        return {key: "\n\n".join(sorted(found)) for key, found in sorted(texts.items())}

    def guided(self, subject: str) -> tuple[str, ConceptId]:
        """Give the term and the sense that a guideline's subject stands for."""
        term, _, concept = subject.rpartition("\t")
        return current_term(term), self._current_id(concept)


def _of_term(term: str | None) -> tuple[str, list[Any]]:
    return ("1", []) if term is None else ("term = ?", [term])


def _has(status: Status | None) -> str:
    """Write the status into the query, since SQLite uses a partial index only for a literal."""
    return f"status = '{status}'" if status else ANY_STATUS
