"""The collaborators of a `Desk`."""
