"""`fused`: many signals from one document, weighed into a calibrated probability. It uses no labels."""

from wsd_desk.methods.fused.method import Fused

__all__ = ["Fused"]
