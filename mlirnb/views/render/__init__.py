"""Draws a report as text, HTML, a page or JSON."""
