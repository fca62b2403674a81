"""These formats hold annotations."""
