"""The command and the notebook, over one set of options."""
