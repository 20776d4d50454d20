"""The exceptions for people's mistakes."""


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
