"""The formats that can be written, and what each can hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wsd_desk.errors import DeskError

_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


@dataclass(frozen=True, slots=True)
class Writer:
    """A format whose module has `write(documents, path)`."""

    title: str
    module: str
    suffix: str
    """Empty for a folder."""
    holds: Literal["decisions", "labels", "senses"]
    """Whole decisions; a type and an id string a span; or one concept a span, and only documents with some."""
    discontinuous: bool = True
    forbidden: str = ""
    """A pattern for the characters that it cannot hold."""
    forbidden_in_mention: str = ""


WRITERS = {
    "jsonl": Writer("JSONL", "jsonl", ".jsonl", "decisions"),
    "pubtator": Writer("PubTator", "pubtator", ".pubtator", "labels", False, r"[\x00\t\n\r]"),
    "bioc-xml": Writer("BioC XML", "bioc_xml", ".xml", "labels", forbidden=_NOT_XML),
    "bioc-json": Writer("BioC JSON", "bioc_json", ".json", "labels"),
    "brat": Writer("brat", "brat", "", "labels", True, r"\A\ufeff", r"[\t-\r\x1c-\x1e\x85\u2028\u2029]"),
    "xmi": Writer("UIMA XMI for INCEpTION", "xmi", "", "labels", False, _NOT_XML),
    "msh-wsd": Writer("MSH WSD", "msh_wsd", "", "senses", False),
    "csv": Writer("CSV", "mention_table", ".csv", "decisions"),
    "standoff": Writer("Stand-off JSONL, without the texts", "standoff", ".jsonl", "decisions"),
}


def writer(name: str) -> Writer:
    if name not in WRITERS:
        raise DeskError(f"There is no format “{name}”. Choose from {', '.join(WRITERS)}.")
    return WRITERS[name]


def by_suffix(path: Path) -> str:
    """The format that a file's name suggests."""
    return next(
        (name for name, w in WRITERS.items() if w.suffix and w.suffix == path.suffix.lower()), "jsonl"
    )
