"""Citation and corpus files: one module a format, with its reader and any writer."""

from wsd_desk.files.report import Report
from wsd_desk.formats.reading import read, read_text

__all__ = ["Report", "read", "read_text"]
