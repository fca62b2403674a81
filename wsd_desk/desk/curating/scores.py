"""A ranking is read out here as the grid shows it: ranks, bars, figures and caveats."""

from wsd_desk.errors import DeskError
from wsd_desk.methods import registry
from wsd_desk.records import Caveat, ConceptId, Ranking

_MIN_LEAD = 0.6
_TITLES = {
    "mrd": "Definitions",
    "ppr": "Relations",
    "aec": "Examples",
    "jdi": "Journals",
    "embedding": "Vectors",
    "mfs": "Frequency",
    "naive-bayes": "Naive Bayes",
    "knn": "Neighbours",
    "llm": "Language model",
    "mlp": "Network",
    "svm": "SVM",
}


def column_title(spec: str) -> str:
    """Name a method's column by what it goes by, with any settings. Another system's has that system's name."""
    name, _, settings = spec.partition(":")
    if name == registry.IMPORTED and settings:
        return settings.removeprefix("system=")
    return f"{_TITLES.get(name) or name.replace('-', ' ').capitalize()} {settings}".strip()


def column_help(spec: str) -> str:
    """Say in a sentence what a column's method does."""
    try:
        return f"{spec}: {registry.method_class(spec).title}. A click sorts by it."
    except DeskError as error:
        return str(error)


def lead_of(ranking: Ranking) -> float:
    """Return the winner's lead over the runner-up, as a share of the scores and the chance that none is right."""
    return (1 - ranking.nil) * ranking.margin / (sum(map(abs, ranking.scores.values())) or 1)


def is_doubtful(ranking: Ranking) -> bool:
    """Tell whether a suggestion should be read closely: its lead is small, or no candidate fits well."""
    return lead_of(ranking) < _MIN_LEAD or Caveat.NONE_FITS in ranking.caveats


def rank_of(ranking: Ranking, concept: ConceptId) -> tuple[int, bool]:
    """Return a candidate's rank, and whether another shares it."""
    if concept in (winners := ranking.winners):
        return 1, len(winners) > 1
    scores, score = list(ranking.scores.values()), ranking.scores[concept]
    return 1 + sum(other > score for other in scores), scores.count(score) > 1


def share_of(ranking: Ranking, concept: ConceptId) -> float:
    """Return the length of a score's bar: the score if the scores add up to one, else its part of the best."""
    scores = ranking.scores.values()
    low, high = min(0.0, *scores), max(scores)
    if low == 0 and abs(sum(scores) - 1) < 1e-6:
        return ranking.scores[concept]
    return (ranking.scores[concept] - low) / (high - low) if high > low else 0.0


def score_text(ranking: Ranking, concept: ConceptId) -> str:
    """Write a score with the same number of places as the ranking's other scores."""
    score, largest = ranking.scores[concept], max(map(abs, ranking.scores.values()))
    if 0 < largest < 0.005:
        return f"{score:.1e}".replace("e-0", "e-")
    return f"{score:.{3 if largest < 0.2 else 2 if largest < 100 else 0}f}"


def warning_of(ranking: Ranking) -> str:
    """Say why a ranking suggests nothing, or why its suggestion should be doubted, if either is so."""
    if ranking.winner is None:
        return f"No suggestion: {'a tie' if ranking.scores else ranking.reason}"
    return ranking.reason.capitalize() if Caveat.NONE_FITS in ranking.caveats else ""
