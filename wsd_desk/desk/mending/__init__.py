"""Curators see their gold by concept and mend it here: its senses, its local concepts and its decisions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
