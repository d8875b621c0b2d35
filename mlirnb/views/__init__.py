"""Views draw what passes and analyses found; they decide nothing. Each gives a `Report` for the renderers."""
