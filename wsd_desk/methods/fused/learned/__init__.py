"""`learned` is `corpus`, corrected by the gold set."""
