"""What One-Shot Bufferize decides and why. The decisions come from the engine; the reasoning is rebuilt here."""
