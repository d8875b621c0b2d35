"""IPython and Jupyter: the magics and the live widget."""
