"""`fused` weighs many features of one document into a calibrated probability. It uses no labels."""
