"""This module holds the command `suggest`."""

import sys
from contextlib import ExitStack
from typing import Any

from wsd_desk import desk as api
from wsd_desk.cli.common import json_line, shown_progress, warn
from wsd_desk.cli.options import (
    AsJson,
    BackgroundName,
    Encoding,
    Files,
    FullText,
    MethodList,
    UsedProject,
    VocabularyName,
    Workers,
    split_list,
)
from wsd_desk.phrases import printable


def suggest(
    files: Files,
    methods: MethodList = None,
    project: UsedProject = None,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    encoding: Encoding = "",
    full_text: FullText = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find ambiguous terms in files, and rank their senses.

    By default it runs every method that uses no labels. `learned` is the one that the window suggests with.

    Example: wsd-desk suggest abstracts.txt --methods learned,mrd
    """
    report, count = api.suggesting.Report(encoding, full_text=full_text), 0
    with ExitStack() as stack:
        desk, progress = None, stack.enter_context(shown_progress())
        if project:
            desk = stack.enter_context(api.Desk.open(project, vocabulary=vocabulary, background=background))
            desk.refresh(progress)
        suggester = api.suggesting.Suggester(
            split_list(methods), vocabulary, background, desk=desk, workers=workers
        )
        for text in suggester.rendered(files, _as_json if as_json else _as_text, report, progress):
            count += 1
            sys.stdout.write(text + "\n")
    warn(*report.lines())
    if not count:
        warn(
            f"No ambiguous terms were found with the vocabulary “{suggester.knowledge.vocabulary.info.name}”."
        )


def _as_json(suggestion: "api.suggesting.Suggestion") -> str:
    mention, rankings = suggestion.mention, suggestion.rankings
    candidates: list[dict[str, Any]] = [{"id": id_, "name": name} for id_, name in suggestion.names.items()]
    for proposed in candidates[len(set(mention.candidates)) :]:
        proposed["proposed_by"] = suggestion.proposers(proposed["id"])
    line = {
        "document": mention.document.id,
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "term": mention.term,
        "candidates": candidates,
        "scores": {spec: ranking.scores or None for spec, ranking in rankings.items()},
        "reasons": {spec: each.remarks for spec, each in rankings.items() if each.caveats or each.rationale},
    }
    return json_line(line)


def _as_text(suggestion: "api.suggesting.Suggestion") -> str:
    mention, rankings = suggestion.mention, suggestion.rankings
    width = max(8, *(len(spec) + 2 for spec in rankings))
    lines = [
        f"{mention.document.id}:{mention.start}-{mention.end}  {mention.in_context()}",
        "".join(s.rjust(width) for s in rankings),
    ]
    winners = {spec: ranking.winner for spec, ranking in rankings.items()}
    for id_, name in suggestion.names.items():
        cells = (
            f"{'*' if winners[spec] == id_ else ''}{r.scores[id_]:.3f}" if id_ in r.scores else "–"
            for spec, r in rankings.items()
        )
        origin = f", proposed by {', '.join(by)}" if (by := suggestion.proposers(id_)) else ""
        lines.append(f"{''.join(cell.rjust(width) for cell in cells)}  {name} ({id_}{origin})")
    lines += [
        f"  {spec}: {r.remarks or 'tie'}" for spec, r in rankings.items() if r.remarks or not winners[spec]
    ]
    return "\n".join(map(printable, lines)) + "\n"
