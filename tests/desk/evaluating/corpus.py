"""A tiny finished corpus in the invented world, with MeSH's ids."""

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_text

ILL, COUGH, BONE = map(world.mesh_id, (world.COMMON_COLD, world.COUGH, world.BONE))


def pubtator(number, text, *marks):
    """Each mark is some words of the text, an id, and perhaps an entity type."""
    lines = (
        f"{number}\t{text.index(w)}\t{text.index(w) + len(w)}\t{w}\t{kind[0] if kind else 'Disease'}\t{id_}\n"
        for w, id_, *kind in marks
    )
    return f"{number}|t|{text}\n{number}|a|\n{''.join(lines)}\n"


def usual(numbers):
    """Sniffles is no name in the vocabulary, and bone is one that this corpus never marks."""
    marks = ("Sniffles", ILL), ("cough", COUGH, "Sign")
    return "".join(pubtator(n, f"Sniffles and cough in bone {n}.", *marks) for n in numbers)


UNUSUAL = (
    pubtator(
        101,
        "Sniffles and cough with wheezing.",
        ("Sniffles", ILL),
        ("cough", COUGH, "Sign"),
        ("wheezing", "-1"),
    )
    + pubtator(102, "Zzz and cough in bone.", ("Zzz", ILL), ("cough", f"{COUGH}|{BONE}", "Sign"))
    + pubtator(103, "Sniffles and cough again.", ("cough", COUGH, "Sign"))
)


def project(path, corpus, vocabulary="world"):
    with Desk.create(path, "curator-a", vocabulary=vocabulary, background="world") as desk:
        import_text(desk, corpus, as_gold=True)
    return path
