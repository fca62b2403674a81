"""CSV with a row a mention."""

from collections.abc import Sequence


def has_header(lines: Sequence[str]) -> bool:
    return lines[0].startswith("document,start,end,")
