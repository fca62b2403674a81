"""A text that its corpus has in several records is one document in a project, and goes out once for each record."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.selection import Chosen
from wsd_desk.project.statements import statements
from wsd_desk.records import AnnotatedDocument, Answer

_Waiting = list[tuple[int, AnnotatedDocument]]


def with_repeats(
    desk: Desk, documents: Iterable[Chosen], published: Callable[[Chosen], AnnotatedDocument]
) -> Iterator[AnnotatedDocument]:
    """Yield the documents, with each further record where its corpus had it.

    Such a record is a paragraph of an article that has others, or has a PMID of its own. Any other is a duplicate.
    """
    texts_of = cache(desk.project.count_with_id)
    waiting: dict[str, _Waiting] = defaultdict(list)  # by the hash of the document that they follow
    for chosen in documents:
        yield (annotated := published(chosen))
        document = annotated.document
        stated = (each.repeat for each in statements(chosen.state.extras) if each.repeat)
        for repeat in {(each.id, each.occurrence): each for each in stated}.values():
            if texts_of(repeat.id) > (repeat.id == document.id) or repeat.own_pmid:
                copy = annotated if repeat.id == document.id else _under(annotated, repeat.id, repeat.split)
                waiting[repeat.after].append((repeat.place, copy))
        yield from _in_order(waiting.pop(document.hash, []))
    for rest in waiting.values():
        yield from _in_order(rest)


def _under(annotated: AnnotatedDocument, id_: str, split: str) -> AnnotatedDocument:
    document = replace(annotated.document, id=id_)
    answers = tuple([Answer(replace(a.mention, document=document), a.decision) for a in annotated.answers])
    return replace(annotated, document=document, answers=answers, split=split)


def _in_order(waiting: _Waiting) -> list[AnnotatedDocument]:
    return [copy for _, copy in sorted(waiting, key=lambda each: each[0])]
