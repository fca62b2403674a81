"""`fused`: many features from one document, weighed into a calibrated probability. It uses no labels."""
