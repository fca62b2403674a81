"""This package estimates metrics, intervals, paired tests and agreement."""
