"""These formats hold citations or plain text."""
