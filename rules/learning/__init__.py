"""The shop's own classifier: what it learns from, how it is loaded, and how it is retrained."""
