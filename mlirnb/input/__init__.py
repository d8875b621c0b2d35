"""The user's text and files, and the syntax of pipelines."""
