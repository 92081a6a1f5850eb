"""Questions about a whole trace: causes, orders and findings."""
