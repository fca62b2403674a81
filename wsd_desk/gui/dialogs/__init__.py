"""Dialogs, one a file. Each is loaded when it is first opened."""
