"""The Term view shows one term's mentions as a concordance."""
