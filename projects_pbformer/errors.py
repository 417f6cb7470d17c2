"""The one exception that stands for a mistake in a user's input."""


class UserError(Exception):
    """Input that can't be used. The message is one line that names the file and the cause."""
