"""A search finds any concept that a project can use."""

from wsd_desk.desk.desk import Desk
from wsd_desk.records import Concept
from wsd_desk.text.tokens import words


def search_concepts(desk: Desk, query: str, limit: int = 30) -> list[Concept]:
    """List the matching concepts that curators defined or a split carried along, then the vocabulary's."""
    typed, own = words(query), []
    stored = desk.project.values("concept") | (
        desk.project.values("carried") if desk.lacks_vocabulary else {}
    )
    for id_, value in stored.items():
        named = words(f"{value['name']} {id_.removeprefix('LOCAL:')}")
        if id_ == query.strip() or (typed and all(any(w.startswith(t) for w in named) for t in typed)):
            own.append((len(value["name"]), id_))
    found = [concept for _, id_ in sorted(own)[:limit] if (concept := desk.concept(id_))]
    if desk.lacks_vocabulary:  # the starter's concepts do not belong in this project
        return found
    return [*found, *desk.vocabulary.search(query, limit - len(found))]
