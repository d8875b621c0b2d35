"""What the Pipeline view is made of: each stage's effect, the rows for those, and the panel that holds them."""
