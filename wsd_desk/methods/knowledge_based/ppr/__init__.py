"""Personalised PageRank over the vocabulary's relations."""
