"""Records a program on the user's own Node. `js/` is the half that runs there."""
