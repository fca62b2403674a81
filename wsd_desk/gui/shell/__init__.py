"""The shell is the window's frame, with its bars, its sidebar, and its work on whole projects."""
