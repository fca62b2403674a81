"""A ranking is read out here as the grid shows it: ranks, bars, figures and caveats."""

from wsd_desk.records import Caveat, ConceptId, Ranking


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
