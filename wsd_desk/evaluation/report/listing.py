"""Mentions as a concordance, with gold and the methods' answers."""

from __future__ import annotations

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.records import Mention
from wsd_desk.tables import Table

_CONTEXT = 45  # characters on each side


def listing(evaluation: Evaluation, rows: np.ndarray, methods: list[str], title: str) -> Table:
    lines = []
    for row in rows:
        mention = evaluation.answers[row].mention
        answers = [_answer(evaluation, evaluation.outcomes[method][row]) for method in methods]
        gold = evaluation.name(*evaluation.attributes["sense"][row])
        lines.append((mention.document.id, _in_context(mention), gold, *answers))
    return Table(title, ["Document", "Mention", "Gold", *methods], lines)


def errors_table(evaluation: Evaluation, methods: list[str], term: str | None = None) -> Table:
    """The mentions that the last method did not get right; with two methods, those that the first did."""
    if len(methods) > 2 or not evaluation.outcomes.keys() >= set(methods):
        raise DeskError(f"Name one or two of the evaluated methods: {', '.join(evaluation.methods)}.")
    filter_ = MentionFilter(term, method=methods[0])
    if len(methods) == 2:
        filter_ |= MentionFilter(versus=methods[1], winner=0)
    rows = filter_.rows(evaluation)
    return listing(
        evaluation, rows[evaluation.credit(methods[-1])[rows] < 1], methods, filter_.title(evaluation)
    )


def _in_context(mention: Mention) -> str:
    text, start, end = mention.document.text, mention.start, mention.end
    before = f"…{text[start - _CONTEXT : start].split(' ', 1)[-1]}" if start > _CONTEXT else text[:start]
    after = f"{text[end : end + _CONTEXT].rsplit(' ', 1)[0]}…" if end + _CONTEXT < len(text) else text[end:]
    return f"{before}«{mention.text}»{after}"


def _answer(evaluation: Evaluation, mark: np.void) -> str:
    if not mark["answered"]:
        return f"? {mark['reason']}"
    return f"{'✓' if mark['credit'] else '✗'} {evaluation.name(mark['predicted'])}"
