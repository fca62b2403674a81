"""Linking is scored here on all the gold: given each span, and from the text alone."""
