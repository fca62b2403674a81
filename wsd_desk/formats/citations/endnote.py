"""EndNote's tagged text (`.enw`) comes from Refer, and has a per cent sign before each tag."""

import re

from wsd_desk.formats.citations.tagged import Tagging
from wsd_desk.formats.source import Lines

_FIELD = re.compile(r"\ufeff*%([^\sa-z])(?:\s|$)(.*)")


def _opens(line: str, record: Lines) -> bool:
    """A record opens with its type. Refer's have none, and only an empty line parts them."""
    if not (field := _FIELD.match(line)):
        return False
    return field[1] == "0" or not (record[-1][1].strip() or record[0][1].lstrip("\ufeff").startswith("%0"))


read = Tagging("endnote", _FIELD, _opens, re.compile("")).read
