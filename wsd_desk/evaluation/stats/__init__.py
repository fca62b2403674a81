"""Estimators: metrics, intervals, paired tests and agreement."""
