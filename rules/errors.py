class InputError(ValueError):
    """Bad input or a bad setting. The message is meant for the person who gave it."""
