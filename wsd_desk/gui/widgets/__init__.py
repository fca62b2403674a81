"""Several views or dialogs share these widgets."""
