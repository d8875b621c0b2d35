"""What ops mean, one file a dialect. Analyses and passes ask here and hold no op names themselves."""
