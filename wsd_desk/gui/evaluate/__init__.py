"""The Evaluate view measures methods against the gold."""
