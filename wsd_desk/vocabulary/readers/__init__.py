"""Each format that a vocabulary comes in has a module here."""
