"""The one exception that stands for a user's mistake."""


class UserError(ValueError):
    """A mistake that the user can put right. Its message says what is wrong, and what to do.

    `field` names the setting at fault, where there is one, so that a form can point to it.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
