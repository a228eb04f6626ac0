"""What decides, and the files that a shop edits."""
