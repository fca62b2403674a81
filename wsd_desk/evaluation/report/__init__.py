"""This package shows an evaluation as tables, statements, plots and the HTML report."""
