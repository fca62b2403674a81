"""Each subject's dialogs have a file, which is loaded when one of them is first opened."""
