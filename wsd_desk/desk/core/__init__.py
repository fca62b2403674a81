"""These are the collaborators of a `Desk`."""
