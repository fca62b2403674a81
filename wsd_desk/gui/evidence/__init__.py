"""The Why panel shows the evidence behind a score."""
