"""Engines: text in, text out. They parse, verify, print and run the passes that they own."""
