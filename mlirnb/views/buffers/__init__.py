"""The parts of the Buffers view."""
