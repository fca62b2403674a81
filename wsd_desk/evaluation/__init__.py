"""Measuring methods against gold, and curators against each other."""
