"""Methods score the candidates of mentions. They follow one protocol, and are found through one registry."""
