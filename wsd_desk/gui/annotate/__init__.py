"""The Annotate view shows one mention at a time, with every method's scores."""
