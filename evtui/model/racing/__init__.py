"""The loops again, asking a `Race` wherever timing could decide an order."""
