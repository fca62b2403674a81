"""`corpus`: `fused`, improved by the term's other mentions. It uses no labels."""

from wsd_desk.methods.fused.corpus.method import Corpus

__all__ = ["Corpus"]
