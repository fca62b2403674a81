"""The automatically extracted corpus of Jimeno-Yepes and Aronson (2010)."""

from wsd_desk.methods.knowledge_based.aec.method import Aec

__all__ = ["Aec"]
