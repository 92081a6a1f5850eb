"""What a run did: the schema, its storage, and the state at any step."""
