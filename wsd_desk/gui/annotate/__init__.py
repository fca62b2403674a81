"""The Annotate view."""
