"""`learned`: `corpus`, corrected by the gold set."""

from wsd_desk.methods.fused.learned.method import Learned, margin

__all__ = ["Learned", "margin"]
