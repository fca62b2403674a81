"""A review of a team's work measures how far the curators agree, and settles what is not yet gold."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
