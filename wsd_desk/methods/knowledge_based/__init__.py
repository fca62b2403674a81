"""This package holds the published methods that need a vocabulary and no labels."""
