"""An evaluation as it is shown: tables, statements, plots and the HTML report."""
