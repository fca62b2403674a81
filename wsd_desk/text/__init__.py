"""This package splits text into tokens and stems, and finds its stop words and abbreviations."""
