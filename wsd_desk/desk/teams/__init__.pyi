from .contents import Part as Part
