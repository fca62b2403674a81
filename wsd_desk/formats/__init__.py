"""Citation and corpus files: one module a format, with its reader and any writer."""

from wsd_desk.formats.reading import read, read_text
from wsd_desk.formats.report import Report

__all__ = ["Report", "read", "read_text"]
