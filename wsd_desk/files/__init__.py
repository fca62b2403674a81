"""Outside files are read within limits, and ours are written whole or not at all."""
