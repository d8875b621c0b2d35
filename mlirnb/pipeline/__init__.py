"""Jobs and their stages: source and passes in, the IR after each pass out."""
