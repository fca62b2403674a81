"""Methods that score the candidates of mentions: one protocol, one registry, one module a method."""
