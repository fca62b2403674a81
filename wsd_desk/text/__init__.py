"""Tokens, stems, stop words and abbreviations."""
