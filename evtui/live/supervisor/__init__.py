"""A helper process that is the parent of a live command, and answers for all that it starts.

The supervisor ends those processes when evtui asks, and also when evtui is killed.
"""
