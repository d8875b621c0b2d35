"""Where addresses point, which overlap, and what ops do to them."""
