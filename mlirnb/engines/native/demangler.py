"""LLVM's demanglers for C++ and Rust, from the pycxxfilt wheel."""

import pycxxfilt


def demangle(symbol: str) -> str:
    """The symbol itself, if it is not a mangled name."""
    try:
        return pycxxfilt.demangle(symbol) or symbol
    except ValueError:
        return symbol
