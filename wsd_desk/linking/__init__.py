"""Spans are found here, and candidates proposed for them. `methods` then ranks those in context."""
