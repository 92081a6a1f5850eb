"""What Node asks of the operating system, simulated. Nothing here changes the real machine."""
