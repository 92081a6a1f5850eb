"""The browser's loop. `js/` is the window and the DOM that its programs see."""
