"""`learned` ranks any span's candidates by their names, the gold, the reference gold and the context."""
