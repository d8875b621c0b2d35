"""What takes both a stage and an engine to answer."""
