"""Recording a program on the user's own Node. `vm/js/live/` is the half that runs there."""
