"""`corpus` is `fused`, improved by the term's other mentions. It uses no labels."""
