"""This is the short way in from a script or a notebook: texts go in, and rows come out."""
