"""The Gold view shows all gold by concept."""
