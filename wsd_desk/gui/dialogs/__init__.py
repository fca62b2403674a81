"""Each dialog has a file, which is loaded when it is first opened."""
