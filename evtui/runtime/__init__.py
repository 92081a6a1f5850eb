"""What the model and live runs share: the JavaScript that writes a trace, and its memory."""
