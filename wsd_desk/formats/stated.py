"""Beside its labels, a corpus states whether a document is finished, its split, and how many curators agreed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from wsd_desk.records import AnnotatedDocument, Decision

SPLITS = ("train", "dev", "test")
KEYS = ("finished", "scope", "split")
EVERY_CONCEPT = "every concept"
"""Only a scope that starts with these words says of any unmarked span that it is no mention."""

_NO_SCOPE = "not stated"
_SUPPORT = re.compile(r"(\d{1,6}) of (\d{1,6})")
_SPLIT_WORD = re.compile(
    r"(?:(train|training|trng)|(dev|devel|develop|development|val|valid|validation)|(test|testing))(?:set)?"
)
_WORD = re.compile(r"[A-Z]{2,}(?=train|dev|test)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FILLER = re.compile(
    r"set|corpus|data|split|gold|annotat(?:ed|ions)|v|pub|tator|pubtator|bio|c|bioc|brat|xmi|xml|jsonl?|txt|gz|bz|xz|zip|tar|tgz"
)


def fields(annotated: AnnotatedDocument) -> dict[str, str]:
    """Return what is stated of a document, for a format whose fields hold text."""
    stated = (
        {"finished": str(annotated.finished).lower(), "scope": annotated.scope} if annotated.scope else {}
    )
    return stated | {"split": annotated.split} if annotated.split else stated


def with_fields(annotated: AnnotatedDocument, stated: Mapping[str, Any]) -> AnnotatedDocument:
    """Return a document with what these fields state of it. Any that is absent leaves it as it is."""
    changes: dict[str, Any] = {}
    if (finished := stated.get("finished")) is not None:
        scope = stated.get("scope") if isinstance(stated.get("scope"), str) else ""
        finished = str(finished).strip().lower() in ("true", "yes", "1", "1.0")
        changes = {"finished": finished, "scope": scope or ("" if finished else _NO_SCOPE)}
    if isinstance(split := stated.get("split"), str) and (split := split_named([split])):
        changes["split"] = split
    return replace(annotated, **changes) if changes else annotated


def support(decision: Decision) -> str:
    """Word how many curators agreed, as in `2 of 3`. That is empty if it is not known."""
    return f"{decision.agreed} of {decision.answered}" if decision.answered else ""


def read_support(text: str) -> tuple[int, int]:
    """Return the two numbers that `support` wrote, or else zeros."""
    found = text and _SUPPORT.fullmatch(text.strip())
    return (int(found[1]), int(found[2])) if found and int(found[1]) <= int(found[2]) else (0, 0)


def split_named(names: Iterable[str]) -> str:
    """Return the split that the names of a file and its folders stand for, if they name exactly one."""
    named = set[str]().union(*map(_splits_in, names))
    return named.pop() if len(named) == 1 else ""


@lru_cache(maxsize=64)
def _splits_in(name: str) -> frozenset[str]:
    """A split's name must be the last word that means anything: `CDR_TestSet.txt`, but not `test-results.txt`."""
    words = [word for word in map(str.lower, _WORD.findall(name)) if not _FILLER.fullmatch(word)]
    found = [_SPLIT_WORD.fullmatch(word) for word in words]
    if not found or not found[-1]:
        return frozenset()
    return frozenset(SPLITS[(each.lastindex or 0) - 1] for each in found if each)
