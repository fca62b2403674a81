"""The published methods that need a vocabulary and no labels."""
