"""What the Source view is made of: findings, their words, and the lines of the user's program."""
