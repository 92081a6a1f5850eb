"""Makes chosen I/O late on real Node, and reads what each such run did."""
