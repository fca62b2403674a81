"""The rules of curating that the window and the command line share: what is served, shown and saved."""
