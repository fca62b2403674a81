"""This module holds the command `audit`."""

from typing import Annotated

import typer

from wsd_desk.cli.common import AsJson, ProjectPath, opened, print_json, print_rows, shown_progress, warn
from wsd_desk.phrases import counted


def audit(
    project: ProjectPath,
    term: Annotated[str | None, typer.Option(help="Audit one term only.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many decisions to list; 0 lists all.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List the gold decisions that the rest of the gold set contradicts most."""
    from wsd_desk.desk.audit import audit as audited
    from wsd_desk.desk.curating.addresses import address

    with opened(project) as desk:
        with shown_progress() as progress:
            suspects = audited(desk, term, progress)
        if suspects and not as_json:
            print_rows([("mention", "text", "gold", "chance", "rival")])
        for s in suspects[: limit or None]:
            place, name = address(desk, s.mention), desk.concept_name
            if as_json:
                decision = {"mention": place, "term": s.mention.term, "gold": s.gold}
                print_json(decision | {"chance": s.chance, "rival": s.rival})
            else:
                gold = " | ".join(map(name, s.gold))
                print_rows([(place, s.mention.text, gold, f"{s.chance:.3f}", name(s.rival))])
        if desk.settings.blind_share:
            warn("Mentions served blind are left out.")
    doubted = sum(suspect.chance < 0.5 for suspect in suspects)
    warn(f"{counted(len(suspects), 'gold decision')} audited; {doubted:,} less likely right than wrong.")
