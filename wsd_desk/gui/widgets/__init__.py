"""Widgets that several views or dialogs share."""
