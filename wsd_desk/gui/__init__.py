"""The window is a thin face over `wsd_desk.desk`."""
