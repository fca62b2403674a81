"""How often the 95% intervals of agreement cover the truth: `python -m benchmarks.agreement_coverage`."""

from dataclasses import asdict, dataclass

import numpy as np

from benchmarks.measure import report
from wsd_desk.evaluation.stats.agreement import METRICS, agreement
from wsd_desk.evaluation.stats.span_agreement import span_agreement
from wsd_desk.records import Answer, Decision, Document, Mention

SEED = 31415
SPAN_METRICS = "span_f1", "concept_f1"


@dataclass(frozen=True)
class Team:
    """Curators who miss a mention or else slip to a random sense, as often as its document's difficulty says."""

    documents: int
    curators: int
    senses: tuple[float, ...]  # how common each is
    slips: float  # in a document of average difficulty
    misses: float = 0.08
    runs: float = 0.8  # the share of mentions that have their document's sense, and repeat a curator's slip


def simulate(team: Team, random: np.random.Generator) -> list[tuple[str, dict[str, int]]]:
    """Give each mention's document and answers. A document is easy or, one time in four, five times as hard."""
    documents = np.repeat(np.arange(team.documents), random.integers(1, 9, team.documents))
    difficulty = np.where(random.random(team.documents) < 0.25, 2.5, 0.5)[documents]
    in_run = random.random(len(documents)) < team.runs

    def drawn(draw):  # type: ignore[no-untyped-def]
        return np.where(in_run, draw(team.documents)[documents], draw(len(documents)))

    truth, answers = drawn(lambda count: random.choice(len(team.senses), count, p=team.senses)), []
    for _ in range(team.curators):
        slipped = drawn(random.random) < team.slips * difficulty
        given = np.where(slipped, drawn(lambda count: random.integers(len(team.senses), size=count)), truth)
        answers.append(np.where(random.random(len(documents)) < team.misses * difficulty, -1, given).tolist())
    return [
        (str(document), {str(who): sense for who, sense in enumerate(given) if sense >= 0})
        for document, *given in zip(documents.tolist(), *answers, strict=True)
    ]


def measured(team: Team, random: np.random.Generator) -> dict[str, tuple[float, tuple[float, float]]]:
    """Give each figure that has an interval, with it."""
    mentions = simulate(team, random)
    marks: dict[str, dict[str, dict]] = {}  # type: ignore[type-arg]
    answers = [
        Answer(Mention(Document(""), (), "", ()), Decision("any", (str(n),))) for n in range(len(team.senses))
    ]
    for place, (document, given) in enumerate(mentions):
        own = marks.setdefault(document, {str(who): {} for who in range(team.curators)})
        for who, sense in given.items():
            own[who][((place, place + 1),)] = answers[sense]
    on_answers = agreement([given for _, given in mentions], [document for document, _ in mentions])
    on_spans = span_agreement((Document(name), own) for name, own in marks.items())[0]
    return {
        name: (getattr(result, name), result.intervals[name])
        for result, names in ((on_answers, METRICS), (on_spans, SPAN_METRICS))
        for name in names
        if name in result.intervals
    }


def truth(team: Team) -> dict[str, float]:
    """Work out the population's figures."""
    weights, difficulty = np.array([0.25, 0.75]), np.array([2.5, 0.5])
    slips, marks, senses = team.slips * difficulty, 1 - team.misses * difficulty, np.array(team.senses)
    same = (1 - slips) ** 2 + (1 - (1 - slips) ** 2) / len(senses)
    shared = (
        weights * marks * (1 - (1 - marks) ** (team.curators - 1))
    )  # an answer that has another beside it
    observed, slipped = shared @ same / shared.sum(), shared @ slips / shared.sum()
    chance = np.square((1 - slipped) * senses + slipped / len(senses)).sum()
    kappas = dict.fromkeys(METRICS[1:], (observed - chance) / (1 - chance))
    span, concept = (weights @ (marks**2 * each) / (weights @ marks) for each in (1, same))
    return {"observed": observed, **kappas, "span_f1": span, "concept_f1": concept}


def coverage(team: Team, trials: int, seed: int = SEED) -> dict[str, float]:
    """Return how often each interval covers its truth."""
    random, true = np.random.default_rng(seed), truth(team)
    runs = [measured(team, random) for _ in range(trials)]
    covered = {
        name: [low <= true[name] <= high for _, (low, high) in (run[name] for run in runs if name in run)]
        for name in true
    }
    return {name: round(float(np.mean(each)), 3) for name, each in covered.items()}


if __name__ == "__main__":
    for size in (10, 30, 100):
        for curators, senses in ((2, (0.5, 0.5)), (2, (0.9, 0.1)), (3, (0.7, 0.2, 0.1)), (3, (0.05,) * 20)):
            for slips in (0.04, 0.25):
                case = Team(size, curators, senses, slips)
                report(
                    "agreement", **asdict(case) | {"senses": max(senses)}, **coverage(case, 500, SEED + size)
                )
