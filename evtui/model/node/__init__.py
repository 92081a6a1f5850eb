"""Node's loop. `js/` is the library that its programs see."""
