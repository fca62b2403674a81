"""The Review view settles what is not yet gold, and shows how far the curators agree."""
