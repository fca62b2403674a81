"""The commands `methods`, `columns`, `explain` and `audit` show the methods and what they say."""

from dataclasses import asdict
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_rows, warn, with_progress
from wsd_desk.cli.options import Address, AsJson, Curator, MethodList, ProjectPath, split_list
from wsd_desk.desk import curating
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted, printable


def methods(
    name: Annotated[str, typer.Argument(metavar="[METHOD]", help="Describe this one's settings.")] = "",
) -> None:
    """List the methods, or one method's settings. Write settings after its name: knn:k=3."""
    if not name:
        rows = [(m.name, "gold" if m.learns else "none", m.title) for m in api.columns.describe_all()]
        print_rows([("method", "labels", "what it is"), *rows])
        return
    method = api.columns.describe(name)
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
    with opened(project, curator) as desk:
        specs = desk.settings.columns if methods is None else split_list(methods)
        api.columns.set_columns(desk, specs, suggestion)
        print_rows([("columns", ",".join(desk.settings.columns)), ("suggestion", desk.settings.suggestion)])


def explain(
    project: ProjectPath,
    place: Address,
    methods: MethodList = None,
    sense: Annotated[
        str, typer.Option(metavar="ID|DIGIT", help="The candidate to explain. Default: each method's first.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show the evidence behind a mention's scores, by default for each of the project's columns."""
    with opened(project) as desk:
        mention, ranker = desk.candidates.completed(curating.mention_at(desk, place)), api.Ranker(desk)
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
    term: Annotated[str | None, typer.Option(help="Audit one term only.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many decisions to list; 0 lists all.")] = 50,
    again: Annotated[bool, typer.Option("--again", help="Also those that were checked and kept.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the gold decisions that the rest of the gold set contradicts most."""
    with opened(project) as desk:
        suspects = with_progress(api.audit.audit, desk, term, again=again)
        if suspects and not as_json:
            print_rows([("mention", "text", "gold", "chance", "rival")])
        for s in suspects[: limit or None]:
            place, name = curating.address(desk, s.mention), desk.concept_name
            if as_json:
                decision = {"mention": place, "term": s.mention.term, "gold": s.gold}
                print_json(decision | {"chance": s.chance, "rival": s.rival})
            else:
                gold = " | ".join(map(name, s.gold))
                print_rows([(place, s.mention.text, gold, f"{s.chance:.3f}", name(s.rival))])
        if not again and (checked := api.audit.checked_count(desk)):
            warn(f"Left out as checked, with `mention keep` or in the window: {checked:,}.")
        if desk.settings.blind_share:
            warn("Mentions served blind are left out.")
    doubted = sum(suspect.chance < 0.5 for suspect in suspects)
    warn(f"{counted(len(suspects), 'gold decision')} audited; {doubted:,} less likely right than wrong.")
