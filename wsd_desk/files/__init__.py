"""Reading outside files within limits, and writing ours whole or not at all."""
