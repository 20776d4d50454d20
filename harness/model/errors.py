"""The one exception for a user's mistake."""


class UserError(Exception):
    """Shown without a traceback, so its message names the file, the field and the remedy."""
