"""This package implements personalised PageRank over the vocabulary's relations."""
