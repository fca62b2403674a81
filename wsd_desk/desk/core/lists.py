"""Lists and counts over a whole project. They come from the index, so they are as of the last `refresh`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import orjson

from wsd_desk.desk.core.workspace import Workspace
from wsd_desk.project.entries import encode, mention_slot, standing, subject_spans
from wsd_desk.project.index import ANSWERED, ANY_STATE, split_ids
from wsd_desk.project.state import DocumentState, MentionState, Status, decision_of, read_state
from wsd_desk.project.store import chunks
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Decision, Label, Mention
from wsd_desk.text.tokens import tokenize

Show = Literal["all", "open", "done", "disputed", "flagged"]
_SHOW = {
    "all": "1",
    "open": "open > 0",
    "done": "open = 0",
    "disputed": "disputed > 0",
    "flagged": "flagged > 0",
}


class DocumentRow(NamedTuple):
    number: int
    hash: str
    id: str
    title: str
    mentions: int
    open: int
    disputed: int
    flagged: int


class TermRow(NamedTuple):
    term: str
    mentions: int
    open: int
    gold: int
    disputed: int


@dataclass(frozen=True, slots=True)
class ImportRow:
    id: str
    name: str
    when: str
    documents: int
    decisions: int


@dataclass(frozen=True, slots=True)
class Event:
    """One line of a mention's history. With neither `decision` nor `text`, something was taken back."""

    kind: str  # decision, verdict, mention, note or flag
    who: str
    when: str
    stands: bool
    decision: Decision | None = None
    text: str = ""


class Lists(Workspace):
    """The part of a `Desk` that reads."""

    @property
    def lists(self) -> Lists:
        return self

    def document_numbers(self, search: str = "", show: Show = "all") -> list[int]:
        """In reading order. `search` keeps those whose id or text has words that begin as its words do."""
        where, parameters = _SHOW[show], []
        if words := tokenize(search).written:
            where += " AND number IN (SELECT rowid FROM texts WHERE texts MATCH ?)"
            parameters.append(" ".join(f'"{word}"*' for word in words))
        sql = f"SELECT json_group_array(number) FROM documents WHERE {where}"
        return sorted(orjson.loads(self.index.rows(sql, parameters)[0][0]))

    def documents(self, numbers: Sequence[int] | None = None) -> list[DocumentRow]:
        """The rows of these documents, or of all, in reading order."""
        where, parameters = "", []
        if numbers is not None:
            where, parameters = "WHERE number IN (SELECT value FROM json_each(?))", [encode(list(numbers))]
        return list(map(DocumentRow._make, self.index.rows(f"SELECT * FROM documents {where}", parameters)))

    def terms(self) -> list[TermRow]:
        """Commonest first."""
        sql = """
            SELECT term, sum(count), sum(count * (state = 'open')), sum(count * (state = 'gold')),
                sum(count * (state = 'disputed'))
            FROM tallies GROUP BY term HAVING sum(count) ORDER BY 2 DESC, 1"""
        return list(map(TermRow._make, self.index.rows(sql)))

    def term(self, typed: str) -> str:
        """The term that a user means: as typed if the project has it so, else normalised."""
        return typed if self.tally(typed) else self.vocabulary.term(typed)

    def tally(self, term: str | None = None) -> Counter[Status]:
        """How many mentions, of the project or of a term, are in each state."""
        where, parameters = _term_condition(term)
        sql = f"SELECT state, sum(count) FROM tallies WHERE count AND {where} GROUP BY state"
        return Counter(dict(self.index.rows(sql, parameters)))

    def term_version(self, term: str) -> int:
        """A number that changes whenever one of the term's mentions, or its state or gold, does."""
        return int(self.index.rows("SELECT total(version) FROM tallies WHERE term = ?", [term])[0][0])

    def term_versions(self) -> dict[str, int]:
        return dict(self.index.rows("SELECT term, sum(version) FROM tallies GROUP BY term"))

    def term_mentions(
        self, term: str, state: Status | None = None, sample: int | None = None
    ) -> list[Mention]:
        """A term's mentions in reading order, or a fixed random sample of them.

        A sample has one mention a document: so many of the found ones, and as many again of the others, so that a
        benchmark's mentions are not crowded out by those found around them.
        """
        where = f"{ANY_STATE} AND term = ? AND state = coalesce(?, state)"
        if not sample:
            return [
                mention for mention, _ in self.indexed(f"{where} ORDER BY +document, start", [term, state])
            ]
        # With min(), SQLite takes the other columns from the row that has the least value.
        drawn = f"{where} AND (origin = 'found') = ? GROUP BY +document HAVING min(start) >= 0 ORDER BY lot LIMIT ?"
        return [m for found in (False, True) for m, _ in self.indexed(drawn, [term, state, found, sample])]

    def labels(self, term: str) -> list[Label]:
        """The term's gold mentions that name a concept: what learning methods are fitted on."""
        rows = self.indexed("term = ? AND state = 'gold' AND gold != '' ORDER BY +document, start", [term])
        return [Label(mention, gold) for mention, gold in rows]

    def senses(self, mention: Mention) -> tuple[ConceptId, ...]:
        """A mention's candidates, and the senses added to its term, in the order of their digits."""
        return tuple(self.digits(mention))

    def digits(self, mention: Mention) -> dict[ConceptId, int]:
        """Each sense's place, from 1, among all the senses of the term, so the same for all its mentions."""
        sql = "SELECT candidates FROM inventories WHERE term = ? AND count ORDER BY rowid"
        own = self.with_senses(mention).candidates
        listed = [id_ for (cell,) in self.index.rows(sql, [mention.term]) for id_ in split_ids(cell)]
        return {id_: place for place, id_ in enumerate(dict.fromkeys([*listed, *own]), 1) if id_ in own}

    def answered(self, term: str | None = None) -> Iterator[MentionState]:
        """Every mention that anybody has answered, in reading order. Refreshes first."""
        self.refresh()
        where, parameters = _term_condition(term)
        sql = f"SELECT DISTINCT document FROM mentions WHERE {where} AND {ANSWERED}"
        for document_state in self._answered_documents(
            sorted(number for (number,) in self.index.rows(sql, parameters))
        ):
            yield from (s for s in document_state.states.values() if term in (None, s.mention.term))

    def gold(self, term: str | None = None) -> Iterator[Answer]:
        """The decisions that stand, `none` and `not-a-term` included."""
        return (Answer(s.mention, s.gold) for s in self.answered(term) if s.gold)

    def answered_documents(self) -> Iterator[DocumentState]:
        """Every document, with only its answered mentions. Refreshes first."""
        self.refresh()
        return self._answered_documents(self.document_numbers())

    def annotated_documents(self) -> Iterator[AnnotatedDocument]:
        """Every document with its gold."""
        for document_state in self.answered_documents():
            answers = tuple(Answer(s.mention, s.gold) for s in document_state.states.values() if s.gold)
            yield AnnotatedDocument(document_state.document, answers)

    def _answered_documents(self, numbers: Sequence[int]) -> Iterator[DocumentState]:
        sql = """
            SELECT document, spans, term, candidates FROM mentions
            WHERE document IN (SELECT value FROM json_each(?)) AND +state != 'open' AND origin = 'found'"""
        for chunk in chunks(numbers, 100):
            found = defaultdict(list)  # the index remembers them, which is quicker than finding them again
            for number, spans, term, candidates in self.index.rows(sql, [encode(chunk)]):
                found[number].append((subject_spans(spans), term, split_ids(candidates)))
            for page in self.project.pages(chunk):
                document_state = read_state(
                    page, [Mention(page.document, *row) for row in found[page.number]]
                )
                answered = {spans: s for spans, s in document_state.states.items() if s.status != "open"}
                yield DocumentState(document_state.number, document_state.document, answered)

    def imports(self) -> list[ImportRow]:
        """Oldest first."""
        return [
            ImportRow(
                e.subject,
                about["name"],
                about.get("when", e.at),
                about.get("documents", 0),
                about.get("decisions", 0),
            )
            for e in standing(self.project.own("import"))
            if (about := e.value)
        ]

    def history(self, mention: Mention) -> list[Event]:
        """Everything that has been said about a mention, undone things too, oldest first."""
        page = self.project.page(mention.document.hash)
        subject = mention_slot("mention", mention.key).subject
        entries = [entry for entry in page.entries if entry.subject == subject] if page else []
        stands = {entry.id for entry in standing(entries)}
        events = []
        for entry in sorted(entries, key=lambda entry: entry.at):
            value, decision, text = entry.value, None, ""
            if value and entry.kind in ("decision", "verdict"):
                decision = decision_of(value)
            elif value:
                text = value.get("origin", "removed") if entry.kind == "mention" else value
            who = decision.curator if decision else entry.who
            events.append(Event(entry.kind, who, entry.at, entry.id in stands, decision, text))
        return events

    def guidelines(self, term: str | None = None) -> dict[tuple[str, ConceptId], str]:
        """By term and sense; the sense is empty for the term's own. Notes that were merged follow each other."""
        texts = defaultdict(set)
        for entry in standing(self.project.own("guideline")):
            noted, _, concept = entry.subject.rpartition("\t")
            if term in (None, noted):
                texts[noted, concept].add(entry.value)
        return {key: "\n\n".join(sorted(found)) for key, found in sorted(texts.items())}


def _term_condition(term: str | None) -> tuple[str, list[Any]]:
    return ("1", []) if term is None else ("term = ?", [term])
