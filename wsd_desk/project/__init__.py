"""The project file: documents, and an append-only log of everything said about them."""
