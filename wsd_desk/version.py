"""This is the release of WSD Desk."""

__version__ = "0.1.0"
