"""The Term view."""
