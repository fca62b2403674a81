"""The frame of the window: its bars, its sidebar, and its work on whole projects."""
