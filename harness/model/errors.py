"""The exceptions for people's mistakes."""

import inspect


class UserError(Exception):
    """Shown without a traceback, so its message names the file, the field and the remedy."""


class SetupError(UserError):
    """This machine cannot run code as it should. It stops the command, and is never a finding."""


class AuthorError(Exception):
    """A mistake in an assignment. It becomes a UserError once its file and line are added.

    `culprit` is the author's function that is at fault, or a file and line, where that is known.
    """

    def __init__(self, message: str, culprit: object = None) -> None:
        super().__init__(message)
        self.culprit = culprit


def check_function(option: str, function: object, *parameters: str) -> None:
    """An author's function must take those parameters."""
    message = f"`{option}` takes a function of ({', '.join(parameters)})."
    if not callable(function):
        raise AuthorError(f"{message} Give one, without calling it.")
    try:
        inspect.signature(function).bind(*parameters)
    except ValueError:  # a built-in that does not say what it takes
        return
    except TypeError:
        raise AuthorError(f"{message} Give it those parameters.", function) from None
