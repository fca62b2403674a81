"""This package measures methods against gold, and curators against each other."""
