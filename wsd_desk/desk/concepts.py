"""A search finds any concept that a project can use."""

from functools import lru_cache
from itertools import chain

from wsd_desk.desk.core.hidden import EVERY_TERM
from wsd_desk.desk.desk import Desk
from wsd_desk.records import Concept
from wsd_desk.vocabulary.near import NameIndex

_GOOD_MATCH = 0.3  # a name with only half of the query's words stays below this
_index = lru_cache(maxsize=1)(NameIndex.of)


def search_concepts(desk: Desk, query: str, limit: int = 30) -> list[Concept]:
    """Search the vocabulary. Concepts that curators defined or a split carried along come first if they match well."""
    carried = desk.project.values("carried") if desk.lacks_vocabulary else {}
    named = {id_: [value["name"], *value.get("names", ())] for id_, value in carried.items()}
    named |= {id_: [each.name, *(name.text for name in each.names)] for id_, each in desk.defined.items()}
    named = {id_: names for id_, names in named.items() if not _was_merged(desk, id_)}
    ids, query = [id_ for id_, names in named.items() for _ in names], query.strip()
    names, code = tuple(chain.from_iterable(named.values())), query.lower().removeprefix("local:")
    own = {id_: 1.0 for id_ in named if id_.lower().removeprefix("local:") == code}
    for place, fit in _index(names).nearest(query, limit + len(ids) - len(named), typed=True):
        own.setdefault(ids[place], fit)
    good, poor = ([id_ for id_, fit in own.items() if (fit >= _GOOD_MATCH) == kind] for kind in (True, False))
    # The starter's concepts do not belong in a project that lacks its vocabulary.
    others = [] if desk.lacks_vocabulary else desk.vocabulary.search(query, limit - len(good))
    return [concept for concept in (*map(desk.concept, good), *others, *map(desk.concept, poor)) if concept][
        :limit
    ]


def _was_merged(desk: Desk, id_: str) -> bool:
    return id_ in desk.defined and desk.finder.hidden.stand_in(EVERY_TERM, id_) not in ("", id_)
