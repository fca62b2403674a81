"""WSD Desk: biomedical word sense disambiguation. The Python API is `wsd_desk.desk`."""

__version__ = "0.1.0"
