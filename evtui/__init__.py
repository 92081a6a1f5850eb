"""A debugger for the JavaScript event loop."""
