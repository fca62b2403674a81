"""`learned`: `corpus`, corrected by the gold set."""
