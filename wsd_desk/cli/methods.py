"""The commands `methods`, `columns`, `explain` and `audit` show the methods and what they say."""

from dataclasses import asdict
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import (
    Address,
    AsJson,
    Curator,
    Limit,
    MethodList,
    ProjectPath,
    TermFilter,
    split_list,
)
from wsd_desk.desk import curating
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted, printable


def methods(
    name: Annotated[str, typer.Argument(metavar="METHOD", help="Describe this one's settings.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the methods, or one method's settings.

    Wherever a method is named, its settings may follow: knn:k=3.

    Example: wsd-desk methods knn
    """
    if not name:
        rows = [(m.name, "gold" if m.learns else "none", m.title) for m in api.columns.describe_all()]
        print_listing(("method", "labels", "title"), rows, as_json)
        return
    method = api.columns.describe(name)
    if as_json:
        settings = ((each.name, each.default_text, each.expected, each.help) for each in method.settings)
        print_listing(("setting", "default", "takes", "help"), settings, as_json)
        return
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
    as_json: AsJson = False,
) -> None:
    """Show or choose the methods that a project shows side by side.

    Example: wsd-desk columns study.wsd --methods learned,mrd,ppr
    """
    with opened(project, curator) as desk:
        specs = desk.settings.columns if methods is None else split_list(methods)
        api.columns.set_columns(desk, specs, suggestion)
        if not all(map(api.columns.unasked, split_list(methods))):
            api.llm.show_column(desk)  # it may have been there already, by a colleague's choice
        shown, suggestion = desk.settings.columns, desk.settings.suggestion
    if as_json:
        print_json({"columns": shown, "suggestion": suggestion})
    else:
        print_rows([("columns", ",".join(shown)), ("suggestion", suggestion)])


def explain(
    project: ProjectPath,
    place: Address,
    methods: MethodList = None,
    sense: Annotated[
        str,
        typer.Option(
            metavar="ID", help="The candidate to explain, or its digit. Default: each method's first."
        ),
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show the evidence behind a mention's scores.

    Without --methods, it does so for each of the project's columns.

    Example: wsd-desk explain study.wsd 1:17-21 --methods fused
    """
    with opened(project) as desk:
        mention = desk.candidates.completed(curating.mention_at(desk, place))
        ranker = api.Ranker(desk, named=bool(split_list(methods)))
        specs = [api.columns.checked(desk, spec) for spec in split_list(methods)] or desk.settings.columns
        chosen = curating.concepts_at(desk, mention, [sense] if sense else [])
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
            title = f"{spec}: {desk.concept_name(concept)} ({concept}) {api.ranker.number(score)}"
            print(*map(printable, [title, *api.ranker.evidence_lines(evidence), ""]), sep="\n")


def audit(
    project: ProjectPath,
    term: TermFilter = None,
    limit: Limit = 50,
    again: Annotated[bool, typer.Option("--again", help="Also those that were checked and kept.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the gold that the rest of the gold contradicts most.

    Example: wsd-desk audit gold.wsd --limit 10
    """
    with opened(project) as desk:
        suspects = with_progress(api.audit.audit, desk, api.mending.known_term(desk, term), again=again)
        name = str if as_json else desk.concept_name
        rows = (
            (
                curating.address(desk, s.mention),
                s.mention.term,
                list(map(name, s.gold)),
                s.chance,
                name(s.rival),
            )
            for s in suspects[: limit or None]
        )
        print_listing(("mention", "term", "gold", "chance", "rival"), rows, as_json)
        if not again and (checked := api.audit.checked_count(desk)):
            warn(f"Left out as checked, with `mention keep` or in the window: {checked:,}.")
        if desk.settings.blind_share:
            warn("Mentions served blind are left out.")
    doubted = sum(suspect.chance < 0.5 for suspect in suspects)
    warn(f"{counted(len(suspects), 'gold decision')} audited; {doubted:,} less likely right than wrong.")
