"""Curators who mark different spans for one mention are in dispute over all of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from wsd_desk.project.gold import Claim, Spans, conflicts, counting
from wsd_desk.project.state import DocumentState
from wsd_desk.records import Answer


def with_disputed_spans(document: DocumentState, shared: bool) -> DocumentState:
    """Mark the mentions that are at odds over a span as disputed, and give each the others' answers."""
    states = document.with_removed
    claims: dict[Spans, Claim] = defaultdict(Claim)
    moves: set[tuple[Spans, Spans]] = set()
    for spans, state in states.items():
        counted = counting(state.stored)
        if marking := [answer for answer in counted if not answer.removes]:
            claims[spans].answers = marking
            claims[spans].authors.update(*(answer.authors for answer in state.stored if not answer.removes))
        if state.status not in ("removed", "open"):
            targets = {document.follow(answer.moved_to) for answer in counted}
            moves.update((spans, target) for target in targets if target and target != spans)
    disputes = {*conflicts(claims, shared), *(move for move in moves if states[move[0]].status == "disputed")}
    for spans in document.removed:
        disputes.update(combinations(_contested(document, spans, claims), 2))
    rivals = defaultdict(set)
    for one, other in disputes | moves:
        rivals[one].add(other)
        rivals[other].add(one)
    for spans in {spans for pair in disputes for spans in pair}:
        states[spans] = replace(states[spans], status="disputed", gold=None, awaited=(), audited=False)
    for spans, others in rivals.items():
        places = tuple(sorted(others))
        answers = tuple(
            Answer(states[at].mention, a.decision) for at in places for a in counting(states[at].stored)
        )
        states[spans] = replace(states[spans], rivals=answers, rival_spans=places)
    return document.with_states(states)


def _contested(document: DocumentState, spans: Spans, claims: Mapping[Spans, Claim]) -> list[Spans]:
    """List a removed mention with its successors, if those who removed it differ on what takes its place."""
    stored = document.removed[spans].stored
    removals = [answer for answer in counting(stored) if answer.entries]  # format 1 did not say where it went
    successors = {document.follow(answer.moved_to) for answer in removals}
    marked = {author for at in successors if at and at in claims for author in claims[at].authors}
    for at in filter(None, (answer.moved_to for answer in removals)):  # an adjudication may have moved it on
        if passed := document.removed.get(at):
            marked.update(*(answer.authors for answer in passed.stored if not answer.removes))
    if marked and all(document.follow(a.moved_to) or a.authors & marked for a in removals):
        successors.discard(None)  # they removed it, and added the same span by hand
    if None in successors and any(
        answer.imported for answer in stored
    ):  # a later version may have widened it
        removal = Claim(set().union(*(answer.authors for answer in stored)), removals)
        near = ((at, claims[at]) for at in document.places.around(spans) if at in claims)
        imported = {at: c for at, c in near if c.answers and all(a.imported for a in c.answers)}
        for pair in conflicts({**imported, spans: removal}, False):
            successors.update(set(pair) - {spans} if spans in pair else ())
    return [spans, *filter(None, successors)] if len(successors) > 1 else []
