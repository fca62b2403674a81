"""These commands review a team's answers: `agreement` and `dispute`."""

from dataclasses import asdict

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json
from wsd_desk.cli.options import AsJson, ProjectPath


def agreement(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show how far curators agree: overall, for each term and for each pair."""
    with opened(project) as desk:
        team = api.reviewing.agreement(desk)
    if not as_json:
        print(api.reviewing.agreement_text(team))
        return
    print_json(
        {
            **asdict(team.overall),
            "mean_over_terms": asdict(team.mean_over_terms),
            "terms": {term: asdict(metrics) for term, metrics in team.terms.items()},
            "pairs": [{"curators": pair, **asdict(metrics)} for pair, metrics in team.pairs.items()],
            "curators": team.curators,
            "unsure": team.unsure,
        }
    )
