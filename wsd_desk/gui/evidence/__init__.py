"""The Why panel, which shows the evidence behind a score."""
