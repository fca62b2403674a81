"""A term's folds are seeded, stratified by sense and grouped by PMID."""

from collections import Counter
from collections.abc import Sequence

from wsd_desk.evaluation.gold import digest, group_of
from wsd_desk.iterables import grouped
from wsd_desk.records import Label


def shuffled_groups(labels: Sequence[Label], seed: int) -> list[list[int]]:
    """Return the labels' positions by PMID, in a seeded order that does not depend on the order given."""
    groups = grouped((group_of(label.mention.document), position) for position, label in enumerate(labels))
    term = labels[0].mention.term if labels else ""
    return [groups[group] for group in sorted(groups, key=lambda group: digest([str(seed), term, group]))]


def assign_folds(labels: Sequence[Label], folds: int, seed: int) -> list[int]:
    """Return a fold for each label. With fewer PMIDs than folds, each PMID is a fold.

    Each PMID, largest first, joins the fold that has least of its senses. scikit-learn's
    `StratifiedGroupKFold` refuses a term whose senses are all rarer than the number of folds.
    """
    senses: list[Counter[tuple[str, ...]]] = [Counter() for _ in range(folds)]
    sizes = [0] * folds
    assigned = [0] * len(labels)
    for group in sorted(shuffled_groups(labels, seed), key=len, reverse=True):
        held = [labels[position].concepts for position in group]
        _, _, fold = min((sum(senses[f][sense] for sense in held), sizes[f], f) for f in range(folds))
        senses[fold].update(held)
        sizes[fold] += len(group)
        for position in group:
            assigned[position] = fold
    return assigned
