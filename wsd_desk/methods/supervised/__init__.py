"""The published classifiers learn one model a term from its labels."""
