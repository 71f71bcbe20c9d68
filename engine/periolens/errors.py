"""The errors that front ends show to the user instead of a traceback."""


class InputError(ValueError):
    """Bad input. The message names the place and the remedy, in the user's words."""
