"""The core IR: xDSL's objects, read from and written to the engines' text."""
