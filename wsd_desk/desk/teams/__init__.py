"""A lead runs a team from here: what its parts hold, who is where, and who is to do what next."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
