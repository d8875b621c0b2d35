"""Control flow, calls and integers: what runs, how often, and with which values."""
