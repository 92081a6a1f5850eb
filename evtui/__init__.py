"""A debugger for the JavaScript event loop."""

__version__ = "0.1.0"
