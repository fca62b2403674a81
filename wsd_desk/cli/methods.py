"""This module holds the commands `methods`, `columns` and `explain`."""

from dataclasses import asdict
from typing import Annotated

import typer

from wsd_desk.cli.common import (
    AsJson,
    Curator,
    MethodList,
    ProjectPath,
    opened,
    print_json,
    print_rows,
    split_list,
)
from wsd_desk.errors import DeskError
from wsd_desk.phrases import printable


def methods(
    name: Annotated[str, typer.Argument(metavar="[METHOD]", help="Describe this one's settings.")] = "",
) -> None:
    """List the methods, or one method's settings. Write settings after its name: knn:k=3."""
    from wsd_desk.desk.columns import describe, method_names

    if not name:
        rows = [(m.name, "gold" if m.learns else "none", m.title) for m in map(describe, method_names())]
        print_rows([("method", "labels", "what it is"), *rows])
        return
    method = describe(name)
    print(f"{method.name}: {method.title}.{'' if method.settings else ' It has no settings.'}")
    for setting in method.settings:
        print(f"\n  {setting.name}={setting.default_text}\n    {setting.help}\n    Takes {setting.expected}.")


def columns(
    project: ProjectPath,
    methods: MethodList = None,
    suggestion: Annotated[
        str, typer.Option(metavar="METHOD", help="The method whose winner is suggested.")
    ] = "",
    curator: Curator = "",
) -> None:
    """Show the methods that the project shows side by side, or choose and order them with --methods."""
    from wsd_desk.desk.columns import set_columns

    with opened(project, curator) as desk:
        set_columns(desk, desk.settings.columns if methods is None else split_list(methods), suggestion)
        print_rows([("columns", ",".join(desk.settings.columns)), ("suggestion", desk.settings.suggestion)])


def explain(
    project: ProjectPath,
    place: Annotated[str, typer.Argument(metavar="DOCUMENT:START-END", help="As `mention list` prints it.")],
    methods: MethodList = None,
    sense: Annotated[
        str, typer.Option(metavar="ID|DIGIT", help="The candidate to explain. Default: each method's first.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show the evidence behind a mention's scores, by default for each of the project's columns."""
    from wsd_desk.desk.columns import checked
    from wsd_desk.desk.curating.addresses import concepts_at, mention_at
    from wsd_desk.desk.ranker import Ranker, evidence_lines, number

    with opened(project) as desk:
        mention, ranker = mention_at(desk, place), Ranker(desk)
        specs = [checked(desk, spec) for spec in split_list(methods)] or desk.settings.columns
        chosen = concepts_at(desk, mention, [sense] if sense else [])
        if not mention.candidates:
            raise DeskError(f"“{mention.text}” has no candidates, so there is no score to explain.")
        for spec in specs:
            (ranking,) = ranker.rank([mention], spec)
            concept = (*chosen, *ranking.winners, *mention.candidates)[0]
            evidence, score = ranker.explain(mention, concept, spec), ranking.scores.get(concept)
            if as_json:
                scored = {"method": spec, "concept": concept, "score": score, "reason": ranking.reason}
                print_json(scored | asdict(evidence))
                continue
            title = f"{spec}: {desk.concept_name(concept)} ({concept}) {number(score)}"
            print(*map(printable, [title, *evidence_lines(evidence), ""]), sep="\n")
