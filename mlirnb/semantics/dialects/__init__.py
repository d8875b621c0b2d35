"""One file a dialect. Each has a table `MODELS` from op names, without the dialect, to their models."""
