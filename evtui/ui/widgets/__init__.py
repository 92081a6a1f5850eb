"""The board, and the bars around it."""
