"""The published classifiers, which learn one model a term from its labels."""
