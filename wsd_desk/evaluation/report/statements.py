"""These statements say in plain words what a reader must know to trust the figures."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from wsd_desk.evaluation.attributes import ONE_SENSE
from wsd_desk.evaluation.gold import IN_BACKGROUND, LEFT_OUT
from wsd_desk.evaluation.results import BASELINE, Evaluation
from wsd_desk.evaluation.stats.metrics import MethodMetrics
from wsd_desk.methods.registry import name_of
from wsd_desk.phrases import counted, printable

ENOUGH_DOCUMENTS = 100  # below this the figures are too rough to rely on
HARD_QUEUES = "active", "disagreement"
_BUILD = "A background that you build has an index, which can leave such abstracts out."


def headline(evaluation: Evaluation) -> str:
    if not len(evaluation):
        if evaluation.left_out[IN_BACKGROUND]:
            return f"All the gold that could be evaluated is in the background's sense counts. {_BUILD}"
        if evaluation.left_out:
            return "No gold mention is a choice among candidates, so that choice cannot be evaluated."
        return "There is no gold to evaluate. Decide some mentions, or import a corpus as gold."
    terms, documents = counted(len(evaluation.terms), "term"), counted(len(evaluation.documents), "document")
    size = f"{counted(len(evaluation), 'gold mention')} of {terms} in {documents}"
    if evaluation.scope:
        return printable(f"{size} ({evaluation.scope})")
    return f"{size}; {evaluation.left_out.total():,} more left out" if evaluation.left_out else size


def cautions(evaluation: Evaluation, methods: Mapping[str, MethodMetrics]) -> list[str]:
    """Give the reasons why the figures may mislead."""
    total, said = len(evaluation), []
    if not total:
        return []
    if len(evaluation.documents) < ENOUGH_DOCUMENTS:
        said.append(
            f"Too little gold: with {counted(len(evaluation.documents), 'document')}, the figures and their "
            f"intervals are rough. Aim for {ENOUGH_DOCUMENTS} or more."
        )
    if own := evaluation.left_out[IN_BACKGROUND]:
        said.append(
            f"The figures leave out {counted(own, 'gold mention')} from abstracts in the background's sense "
            f"counts, since each would be its own evidence. {_BUILD}"
        )
    if anchored := int(evaluation.attributes["anchored"].sum()):
        said.append(
            f"{anchored:,} of {counted(total, 'decision')} took a suggestion that was shown, singly or in bulk. "
            "That flatters the suggesting method and those like it; blind decisions do not."
        )
    if hard := int(np.isin(evaluation.attributes["queue"], HARD_QUEUES).sum()):
        said.append(
            f"{hard:,} of {counted(total, 'decision')} came from the active or disagreement queue. "
            "Such gold is harder than a random sample, so accuracy on ordinary text is likely higher."
        )
    said += [
        f"{evaluation.title_of(method)} gave no answer at all, so its accuracy is chance: "
        f"{_reasons(evaluation, method)}."
        for method, f in methods.items()
        if not f.coverage
    ]
    return list(map(printable, said))


def notes(evaluation: Evaluation, methods: Mapping[str, MethodMetrics]) -> list[str]:
    """Say what was left out, how the rest was scored, and where methods could not tell."""
    said = []
    if left_out := [
        f"{evaluation.left_out[k]:,} {words}" for k, words in LEFT_OUT.items() if evaluation.left_out[k]
    ]:
        said.append(f"Left out of the whole gold: {'; '.join(left_out)}.")
    if (recall := evaluation.candidate_recall) is not None:
        said.append(
            f"The right concept was among the candidates for {recall:.1%} of the gold that names one."
        )
    if not len(evaluation):
        return said
    said += [_overlap(evaluation.overlap), *_learning(evaluation)]
    if evaluation.language_model:
        said.append(f"The language model was {evaluation.language_model}.")
    for method, f in methods.items():
        if f.no_answer and f.coverage:
            unanswered = counted(sum(f.no_answer.values()), "mention")
            said.append(
                f"{evaluation.title_of(method)} gave no answer for {unanswered}: {_reasons(evaluation, method)}."
            )
        if f.caveats:
            said.append(
                f"{evaluation.title_of(method)} answered with a caveat: {_reasons(evaluation, method, answered=True)}."
            )
    return list(map(printable, said))


def _overlap(overlap: int) -> str:
    if not overlap:
        return "No evaluated PMID is in the background."
    return (
        f"The background has {counted(overlap, 'evaluated PMID')}. Whatever is retrieved from its index leaves "
        "them out, but its word vectors and stored counts were learned with them."
    )


def _learning(evaluation: Evaluation) -> list[str]:
    if not evaluation.learners:
        return []
    attributes = evaluation.attributes
    said = [_training(evaluation)]
    if any(name_of(spec) == "learned" for spec in evaluation.learners):
        held = counted(evaluation.reference_overlap, "evaluated document")
        said.append(
            f"The reference gold has {held}, which learned does without."
            if evaluation.reference_overlap
            else "No evaluated document is in the reference gold."
        )
    if evaluation.training is not None:
        return said
    senses = Counter(zip(attributes["term"], attributes["sense"], strict=True))
    commonest = {term: count for (term, _), count in reversed(senses.most_common())}
    said.append(
        f"Each term's commonest sense covers {sum(commonest.values()) / len(attributes):.1%} of the mentions. "
        f"{evaluation.title_of(BASELINE)} can score less, since it sees only the training folds."
    )
    documents = Counter(term for term, _ in set(zip(attributes["term"], attributes["group"], strict=True)))
    alone = {term for term, count in documents.items() if count == 1}
    if one_sense := set(attributes["term"][attributes["skew"] == ONE_SENSE]) - alone:
        said.append(
            f"Terms with one labelled sense, where always predicting it is right: {_some(sorted(one_sense))}."
        )
    if alone:
        said.append(
            f"Terms with gold in one document, so with nothing to learn from: {_some(sorted(alone))}."
        )
    return said


def _training(evaluation: Evaluation) -> str:
    if evaluation.training is not None:
        return f"Methods that learn were trained on the gold of {counted(evaluation.training, 'other document')}."
    across = ", ".join(sorted(map(evaluation.title_of, evaluation.across_terms)))
    return (
        f"Methods that learn are scored by {evaluation.folds}-fold cross-validation within each term, "
        f"stratified by sense and grouped by PMID, with seed {evaluation.seed}."
    ) + (f" Those that train across terms have folds by document: {across}." if across else "")


def _reasons(evaluation: Evaluation, method: str, *, answered: bool = False) -> str:
    reasons = evaluation.reasons(method, answered=answered, brief=True).most_common()
    return _some([f"{reason.rstrip('.')} ({count:,})" for reason, count in reasons], 4, "; ")


def _some(items: Sequence[str], limit: int = 8, between: str = ", ") -> str:
    return between.join(items[:limit]) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")
