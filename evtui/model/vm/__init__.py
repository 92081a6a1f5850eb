"""The embedded V8, and the channel to it."""
