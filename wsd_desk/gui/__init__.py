"""The window: a thin face over `wsd_desk.desk`."""
