"""Formats are told apart by their content."""

import re
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams, tables, xml
from wsd_desk.files.report import Report
from wsd_desk.formats import unread
from wsd_desk.formats.citations.citation_table import has_text_column
from wsd_desk.formats.corpora import mention_table
from wsd_desk.formats.registry import FORMATS
from wsd_desk.formats.source import plain_name

_HEAD = 1 << 16


class Unreadable(DeskError):
    """A file is of a kind that holds no documents. In a folder it is passed over."""

    def __init__(self, path: Path, reason: str, may_list: bool = False) -> None:
        super().__init__(f"{path}: {reason}")
        self.reason = reason
        self.may_list = may_list
        """This is true of a list or a table, which may still have PMIDs to fetch."""


def recognise(path: Path, report: Report) -> str:
    """Return the name of a file's format."""
    suffix = Path(plain_name(path)).suffix.lower()
    if suffix == ".ann":  # which may be empty
        return "brat"
    if tables.is_workbook(path):
        return "csv" if mention_table.is_in_workbook(path) else "citation_table"
    if streams.zip_members(path) is not None:
        raise Unreadable(path, "is an office document. Save it as plain text.")
    streams.refuse_bomb(path)
    with streams.open_text(path, report=report.muted()) as text:
        head = text.read(_HEAD)
    if not head.strip() and len(head) < _HEAD:
        raise Unreadable(path, "is empty.")
    if reason := unread.certain_refusal(head):
        raise Unreadable(path, f"{reason}.", reason == unread.PMIDS)
    if re.match(r"\s*<(\?xml|!|(?!(?:i|b|u|p|em|sub|sup|e)>)[A-Za-z][\w:.-]*[\s/>])", head):
        root = xml.root_tag(path)
        if reason := unread.xml_refusal(root):
            raise Unreadable(path, f"{reason}.")
        if not (name := _by_signature("xml", root)):
            known = ", ".join(each.title for each in FORMATS.values() if each.syntax == "xml")
            raise Unreadable(path, f"is XML (<{root}>), but none of {known}.")
        return name
    is_json = re.match(r'(\s*(//|#|```).*\n){0,5}+\s*+(\[\s*+)?\{\s*"|.*\n\{"\w+": ?["\d\[]', head)
    if (name := _by_signature("json" if is_json else "text", head)) != "plain_text":
        return name
    # Any text passes for plain text, so here a file's name counts: it shows that something else was meant.
    is_table = suffix in (".csv", ".tsv")
    if is_table and has_text_column(head):
        return "citation_table"
    if reason := unread.structure_refusal(head):
        raise Unreadable(path, f"{reason}.", may_list=True)
    if is_table:
        raise Unreadable(path, "has no column headed Title or Abstract.", may_list=True)
    if suffix == ".zip" or any(suffix in each.suffixes.split() for each in FORMATS.values()):
        raise Unreadable(path, f"does not hold what {suffix} stands for. If it is plain text, name it .txt.")
    return name


def _by_signature(syntax: str, start: str) -> str:
    """Return the first format of a syntax whose signature the start of a file has, else the one without a signature."""
    for each in sorted(FORMATS.values(), key=lambda each: not each.signature):
        if each.syntax != syntax:
            continue
        if (
            each.signature(start)
            if callable(each.signature)
            else re.search(each.signature, start, re.MULTILINE)
        ):
            return each.name
    return ""
