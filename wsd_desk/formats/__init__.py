"""Each format of citations or corpora has a module here, with its reader and any writer."""

from wsd_desk.files.report import Report
from wsd_desk.formats.reading import read, read_text

__all__ = ["Report", "read", "read_text"]
