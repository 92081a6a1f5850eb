"""Records a program on a real runtime."""
