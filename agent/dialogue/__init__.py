"""The steps of a conversation that several routes share."""
