"""This package builds a vocabulary. Small readers yield entries; large ones hand tables to a `Builder`."""
