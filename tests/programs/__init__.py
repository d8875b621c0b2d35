"""Random programs that have no undefined behaviour and return a checksum of all that they did."""
