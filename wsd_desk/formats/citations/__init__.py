"""Formats that hold citations or plain text."""
