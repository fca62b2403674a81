"""Mentions as a concordance, with gold and the methods' answers."""

from __future__ import annotations

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.picks import Pick
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.tables import Table

_CONTEXT = 45  # characters on each side


def listing(evaluation: Evaluation, rows: np.ndarray, methods: list[str], title: str) -> Table:
    lines = []
    for row in rows:
        mention = evaluation.answers[row].mention
        text = mention.document.text
        before, after = (
            text[max(0, mention.start - _CONTEXT) : mention.start],
            text[mention.end : mention.end + _CONTEXT],
        )
        answers = [_answer(evaluation, evaluation.marks[method][row]) for method in methods]
        gold = evaluation.name(*evaluation.facts["sense"][row])
        lines.append((mention.document.id, f"{before}«{mention.text}»{after}", gold, *answers))
    return Table(title, ["Document", "Mention", "Gold", *methods], lines)


def errors_table(evaluation: Evaluation, methods: list[str], term: str | None = None) -> Table:
    """The mentions that the last method did not get right; with two methods, those that the first did."""
    if len(methods) > 2 or not evaluation.marks.keys() >= set(methods):
        raise DeskError(f"Name one or two of the evaluated methods: {', '.join(evaluation.methods)}.")
    pick = Pick(term, method=methods[0])
    if len(methods) == 2:
        pick |= Pick(versus=methods[1], winner=0)
    rows = pick.rows(evaluation)
    return listing(
        evaluation, rows[evaluation.credit(methods[-1])[rows] < 1], methods, pick.title(evaluation)
    )


def _answer(evaluation: Evaluation, mark: np.void) -> str:
    if not mark["answered"]:
        return f"? {mark['reason']}"
    return f"{'✓' if mark['credit'] else '✗'} {evaluation.name(mark['predicted'])}"
