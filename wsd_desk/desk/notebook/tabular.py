"""Gold, rankings and evaluations become flat rows, which pandas and polars take as they are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from wsd_desk import desk as api
from wsd_desk.arguments import described
from wsd_desk.desk.notebook.tagging import LinkedMention
from wsd_desk.desk.suggesting import Suggestion
from wsd_desk.errors import DeskError
from wsd_desk.records import AnnotatedDocument, Answer, Ranking
from wsd_desk.tables import Rows, Table


class AnswerRow(NamedTuple):
    """This is a decision on a mention. `concepts` are alternatives if the outcome is `any`, and parts if `all`."""

    document: str
    start: int
    end: int
    text: str
    term: str
    outcome: str
    concepts: list[str]
    names: list[str]
    entity_type: str
    candidates: list[str]
    curator: str
    how: str


class ScoreRow(NamedTuple):
    """This is one method's score for one candidate of a mention. Tied candidates share a `rank`."""

    document: str
    start: int
    end: int
    text: str
    term: str
    method: str
    concept: str
    name: str
    score: float | None
    rank: int | None
    caveat: str | None


class RankRow(NamedTuple):
    """This is one candidate's score in a bare ranking, of which `ranking` is the position."""

    ranking: int
    concept: str | None
    score: float | None
    rank: int | None
    caveat: str | None


def rows(source: object, table: str = "") -> Rows[Any]:
    """Turn results into a list of flat rows, for `pandas.DataFrame` or `polars.DataFrame`, or to look at.

    `source` is a `Desk`, for its gold; what `evaluate` returns, for the one of its `tables` that is named, or else
    the first; a `Table`; or one or many of `Answer`, `AnnotatedDocument`, `Suggestion` and `Ranking`.
    """
    if isinstance(tables := getattr(source, "tables", None), dict):
        if table and table not in tables:
            raise DeskError(f"There is no table “{table}”. The tables are {', '.join(tables)}.")
        return rows(tables[table or next(iter(tables))])
    if table:
        raise DeskError(f"Only an evaluation has tables to choose from, not {described(source)}.")
    if isinstance(source, Table):
        return source.records()
    if isinstance(source, api.Desk):
        source = source.gold()
    is_one = isinstance(source, str | LinkedMention) or not isinstance(source, Iterable)
    items: Any = [source] if is_one else source
    return Rows(row for number, item in enumerate(items) for row in _rows_of(item, number))


def _rows_of(item: object, number: int) -> Iterator[tuple[Any, ...]]:
    match item:
        case LinkedMention() | AnswerRow() | ScoreRow() | RankRow():
            yield item
        case AnnotatedDocument(answers=answers):
            yield from map(_answer_row, answers)
        case Answer():
            yield _answer_row(item)
        case Suggestion(mention=m, names=names, rankings=rankings):
            place = m.document.id, m.start, m.end, m.text, m.term
            for method, ranking in rankings.items():
                for id_ in ranking.scores or m.candidates:
                    yield ScoreRow(*place, method, id_, names[id_], *_standing(ranking, id_))
        case Ranking():
            yield from (RankRow(number, id_ or None, *_standing(item, id_)) for id_ in item.scores or [""])
        case _:
            raise DeskError(
                "Expected a Desk, the results of evaluate, a Table, or answers, suggestions or rankings, "
                f"not {described(item)}."
            )


def _answer_row(answer: Answer) -> AnswerRow:
    mention, decision = answer.mention, answer.decision
    return AnswerRow(
        mention.document.id,
        mention.start,
        mention.end,
        mention.text,
        mention.term,
        decision.outcome,
        list(decision.concepts),
        list(decision.names),
        mention.entity_type or next((label.entity_type for label in decision.sources), ""),
        list(mention.candidates),
        decision.curator,
        decision.how,
    )


def _standing(ranking: Ranking, concept: str) -> tuple[float | None, int | None, str | None]:
    score = ranking.scores.get(concept)
    rank = None if score is None else 1 + sum(other > score for other in ranking.scores.values())
    return score, rank, ranking.reason or None
