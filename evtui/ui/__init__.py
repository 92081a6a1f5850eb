"""The Textual app, which draws a session."""
