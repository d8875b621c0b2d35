"""What IR on buffers allocates and copies, and how long each buffer lives."""
