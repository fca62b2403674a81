"""`learned`: `corpus`, corrected by the gold set."""

from wsd_desk.methods.learned.method import Learned

__all__ = ["Learned"]
