"""Compilers that make IR of C, C++, HIP, Rust and Fortran: one a file, and `choice.py` to pick among them."""
