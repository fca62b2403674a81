"""One module for each format that a vocabulary comes in."""
