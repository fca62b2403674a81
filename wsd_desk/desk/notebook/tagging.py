"""Texts are disambiguated or annotated in one call."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from wsd_desk import desk as api
from wsd_desk.desk.core.installed import BACKGROUNDS, VOCABULARIES
from wsd_desk.desk.core.texts import Key, Texts, keyed_documents
from wsd_desk.mapped import when_closed
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, ConceptId, Document
from wsd_desk.tables import Rows

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk
    from wsd_desk.desk.suggesting import Suggestion

T = TypeVar("T")

_lock = threading.RLock()  # one thread uses a method at a time
_latest: dict[str, tuple[object, Any]] = {}  # by the function that made it, with what it was made from


class LinkedMention(NamedTuple):
    """This is a mention with the concept that a method chose for it, which no person has checked."""

    document: str | int
    """The text's position, its key in a dict or a Series, or the id of a `Document` or of a citation in a file."""
    start: int
    """With `end`, it slices the text as it was given."""
    end: int
    text: str
    concept: str | None
    """None on a tie, or if the method cannot tell. The parts of a composite are joined by `|`."""
    name: str | None
    score: float | None
    """The probability that the concept is right, or the method's own score if it gives no probabilities."""
    entity_type: str | None
    """From `annotate`: the type that the project's corpus would give it, or else `Concept`."""
    candidates: list[str]
    """The concepts on offer, best first."""
    caveat: str | None
    """A doubt, or why there is no concept."""


def disambiguate(
    texts: Texts,
    *,
    project: Desk | Path | str | None = None,
    vocabulary: str | None = None,
    background: str | None = None,
    method: str = "",
    progress: Progress = silent,
) -> Rows[LinkedMention]:
    """Find the ambiguous terms in a text or in many, and choose a concept for each.

    `texts` is a string, a `Document` or the `Path` of a file or folder; or a list, dict or Series of them. With a
    `project`, its vocabulary, background, terms and gold are used, and it is not changed. The `method` is by
    default the project's suggestion, or `learned`.
    """
    keyed = keyed_documents(texts, progress)
    with _opened(project, vocabulary, background, progress) as desk:
        spec = method or (desk.settings.suggestion if desk else "learned")
        suggester = _made(api.suggesting.Suggester, desk, vocabulary, background, methods=[spec])
        found: dict[Document, list[LinkedMention]] = {document: [] for _, document in keyed}
        numbers = {document: number for number, document in enumerate(found)}
        for each in suggester.documents(list(found)):
            progress("Ranking", numbers[each.mention.document], len(found))
            found[each.mention.document].append(_suggested(each, spec))
    return _rows(keyed, found)


def annotate(
    texts: Texts,
    *,
    project: Desk | Path | str | None = None,
    vocabulary: str | None = None,
    background: str | None = None,
    method: str = "",
    threshold: float | None = None,
    progress: Progress = silent,
) -> Rows[LinkedMention]:
    """Mark every concept in a text or in many. The arguments are those of `disambiguate`.

    A span is marked if the probability that both it and its concept are right reaches `threshold`. The default
    should give the best F1. With a `project` it marks what that project's finished documents show should be marked.
    """
    keyed = keyed_documents(texts, progress)
    with _opened(project, vocabulary, background, progress) as desk:
        options = {"method": method, "threshold": threshold, "cuis": True}
        annotator = _made(api.annotating.Annotator, desk, vocabulary, background, **options)
        name = desk.concept_name if desk else annotator.knowledge.vocabulary.name
        found: dict[Document, list[LinkedMention]] = {document: [] for _, document in keyed}
        for done, each in enumerate(annotator.mark(list(found))):
            progress("Annotating", done, len(found))
            found[each.document] = [_marked(answer, name) for answer in each.answers]
    return _rows(keyed, found)


def _suggested(suggestion: Suggestion, spec: str) -> LinkedMention:
    mention, ranking = suggestion.mention, suggestion.rankings[spec]
    best, scores = ranking.winner, ranking.scores
    return LinkedMention(
        "",
        mention.start,
        mention.end,
        mention.text,
        best,
        best and suggestion.names[best],
        ranking.chance(best) if best else None,
        mention.entity_type or None,
        sorted(scores, key=scores.__getitem__, reverse=True) or list(mention.candidates),
        ranking.reason or (None if best else "a tie"),
    )


def _marked(answer: Answer, name: Callable[[ConceptId], str]) -> LinkedMention:
    mention, decision = answer.mention, answer.decision
    return LinkedMention(
        "",
        mention.start,
        mention.end,
        mention.text,
        "|".join(decision.concepts) or None,
        "|".join(map(name, decision.concepts)) or None,
        decision.score,
        next((label.entity_type for label in decision.sources), None),
        list(mention.candidates),
        None if decision.concepts else "a concept that the vocabulary lacks",
    )


def _rows(
    keyed: list[tuple[Key, Document]], found: dict[Document, list[LinkedMention]]
) -> Rows[LinkedMention]:
    return Rows(row._replace(document=key) for key, document in keyed for row in found[document])


@contextmanager
def _opened(
    project: Desk | Path | str | None, vocabulary: str | None, background: str | None, progress: Progress
) -> Iterator[Desk | None]:
    if project is None:
        with _lock:
            yield None
    elif isinstance(project, Path | str):
        with api.Desk.open(project, vocabulary=vocabulary, background=background) as desk:
            desk.refresh(progress)
            yield desk
    else:
        project.refresh(progress)
        yield project


def _made(
    kind: Callable[..., T], desk: Desk | None, vocabulary: str | None, background: str | None, **options: Any
) -> T:
    """Make a suggester or an annotator. One without a project is kept, so that a loop over texts is quick."""
    if desk:
        return kind(vocabulary=vocabulary, background=background, desk=desk, **options)
    source = options, VOCABULARIES.state(vocabulary), BACKGROUNDS.state(background)
    made: Any
    known, made = _latest.get(kind.__name__, (None, None))
    if known != source:
        made = kind(vocabulary=vocabulary, background=background, **options)
        _latest[kind.__name__] = source, made
        when_closed(_forget, made.knowledge.vocabulary, made.knowledge.background)
    return made


def _forget() -> None:
    _latest.clear()
