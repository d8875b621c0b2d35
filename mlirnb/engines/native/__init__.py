"""Code that runs only inside the worker process."""
