from .contents import Part as Part
from .guidelines import Guideline as Guideline
from .guidelines import list_guidelines as list_guidelines
from .guidelines import read_guideline as read_guideline
