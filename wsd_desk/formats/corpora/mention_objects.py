"""A mention of our JSONL is read here, and so is a row of our CSV once it is in that layout."""

import marshal
from functools import lru_cache
from itertools import repeat
from typing import Any, get_args

from wsd_desk.formats.identifiers import labels_for, normalised
from wsd_desk.formats.stated import read_support
from wsd_desk.phrases import counted
from wsd_desk.records import Answer, Decision, Document, How, Mention, Outcome, SourceLabel

WORDS = ("curator", "when", "suggested", "queue", "release", "note")
_ABOUT_SPAN = ("start", "end", "spans", "text", "term", "candidates")
_ABOUT_ANSWER = ("outcome", "concepts", "names", "score", "agreed", "answered", "how", "sources")
MENTION_KEYS = frozenset(_ABOUT_SPAN + _ABOUT_ANSWER + WORDS)
_SAID = ("term", "candidates", *_ABOUT_ANSWER, *WORDS)
_OUTCOMES, _HOWS = get_args(Outcome), get_args(How)


def read_answer(document: Document, mention: Any, spans_only: bool) -> Answer:
    """Return a mention's answer, whose spans are not yet checked. A `ValueError` says what is wrong with it."""
    if not isinstance(mention, dict):
        raise ValueError("a mention is not an object")
    is_answered = spans_only or "concepts" in mention or "outcome" in mention
    if "start" not in mention or "end" not in mention or not is_answered:
        raise ValueError('a mention needs "start", "end" and "concepts"')
    places = ((integer_of(mention["start"]), integer_of(mention["end"])),)
    if len(pieces := list_of(mention, "spans", list)) > 1:
        places = tuple(sorted({(integer_of(start), integer_of(end)) for start, end in pieces}))  # type: ignore[assignment]
    if spans_only:
        return Answer(Mention(document, places, "", (), "imported"), Decision("unsure"))
    term, candidates, decision = _said(marshal.dumps(list(map(mention.get, _SAID)), 2))
    return Answer(Mention(document, places, term, candidates, "imported"), decision)


@lru_cache(1 << 12)
def _said(values: bytes) -> tuple[str, tuple[str, ...], Decision]:
    """Read all but a mention's place, which many mentions share. The values are marshalled to serve as a key."""
    mention = dict(zip(_SAID, marshal.loads(values), strict=True))
    concepts = _concepts(mention, "concepts")
    outcome: Any = string_of(mention, "outcome").lower() or ("any" if concepts else "none")
    if outcome not in _OUTCOMES or (outcome != "unsure" and bool(concepts) != (outcome in ("any", "all"))):
        raise ValueError(f'the outcome "{outcome}" does not go with {counted(len(concepts), "concept")}')
    names = tuple(list_of(mention, "names", str))
    how: Any = mention.get("how")
    score = mention.get("score")
    labels = tuple(
        SourceLabel(string_of(label, "type"), string_of(label, "id"), string_of(label, "extra"))
        for label in list_of(mention, "sources", dict)
    )
    agreed = answered = 0
    if mention.get("answered"):
        counts = (str(mention.get(key)).strip().removesuffix(".0") for key in ("agreed", "answered"))
        agreed, answered = read_support(" of ".join(counts))
    decision = Decision(
        outcome,
        concepts,
        names if len(names) == len(concepts) else (),
        how=how if how in _HOWS else "imported",
        sources=() if labels == labels_for(outcome, concepts) else labels,
        score=score if how == "suggested" and type(score) in (int, float) else None,
        agreed=agreed,
        answered=answered,
        **{key: string_of(mention, key) for key in WORDS},
    )
    candidates = _concepts(mention, "candidates")
    return string_of(mention, "term"), candidates, decision


def string_of(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | dict | bool):
        raise ValueError(f'"{key}" is not text')
    return str(value).removesuffix(".0")


def integer_of(value: Any) -> int:
    if type(value) is int:
        return value
    if (digits := str(value).strip().removesuffix(".0")).isdecimal():
        return int(digits)
    raise ValueError(f"{value!r} is not an offset")


def list_of(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    value = record.get(key)
    if not value:
        return []
    if not isinstance(value, list) or not all(map(isinstance, value, repeat(kind))):
        raise ValueError(f'"{key}" is not a list of the right kind')
    return value


def _concepts(mention: dict[str, Any], key: str) -> tuple[str, ...]:
    ids = [mention[key]] if isinstance(mention.get(key), str) else list_of(mention, key, str)
    return _normalised(*ids)


@lru_cache(1 << 13)
def _normalised(*ids: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([normalised(id.strip()) for id in ids if id.strip()]))
