"""Outside text becomes a file name that is harmless on every system."""

import re

from wsd_desk.phrases import DIRECTING

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*%]|^[. ]|[. ]\Z|' + DIRECTING.pattern)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|\Z)", re.IGNORECASE)


def percent_encoded(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode(errors="replace"))


def file_name(text: str, keep: str = "") -> str:
    """Return the text with separators, outer dots and the like percent-encoded, which `urllib.parse.unquote` undoes."""
    name = _UNSAFE.sub(lambda found: found[0] if found[0] in keep else percent_encoded(found[0]), text)
    return percent_encoded(name[0]) + name[1:] if _WINDOWS_DEVICE.match(name) else name
