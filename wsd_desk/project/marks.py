"""Some of a document's open mentions are data: a tagger's proposals, and marks that have been fixed."""

from wsd_desk.project.answers import decoded, mention_of
from wsd_desk.project.entries import DocumentLog, standing, subject_spans
from wsd_desk.project.gold import Spans
from wsd_desk.project.statements import statements_by_import
from wsd_desk.records import Mention

WHOLE_CORPUS = ""
"""Marks that are fixed under this scope hold for any, since an imported corpus says itself what is a mention."""


def fixed_marks(log: DocumentLog, scope: str) -> tuple[Spans, ...] | None:
    """Give the found mentions of a document in which every concept in scope has been marked, else None.

    They stay as they are, whatever the finder learns later. An imported corpus has its annotations instead.
    """
    if fixed := standing(
        [e for e in log.entries if e.kind == "fixed" and e.subject in (scope, WHOLE_CORPUS)]
    ):
        return tuple(map(subject_spans, min(fixed, key=lambda entry: entry.id).value))
    # Only the formats that mark whole texts bring their own labels; a benchmark of senses does not.
    partial = {source for source, stated in statements_by_import(log.entries) if stated.partial}
    annotations = (e for e in log.entries if e.kind == "annotation" and e.json and e.source not in partial)
    annotation = next(annotations, None)
    return () if annotation and decoded(annotation).decision.sources else None


def proposed_mentions(log: DocumentLog) -> dict[Spans, Mention]:
    """Give the mentions that taggers propose. Where several agree on a span, it has the concepts of all."""
    merged: dict[str, dict] = {}
    for entry in standing([entry for entry in log.entries if entry.kind == "proposal"]):
        for subject, value in entry.value.items():
            earlier = merged.get(subject, {}).get("candidates", ())
            merged[subject] = value | {"candidates": list(dict.fromkeys([*earlier, *value["candidates"]]))}
    return {(at := subject_spans(s)): mention_of(log.document, at, value) for s, value in merged.items()}
