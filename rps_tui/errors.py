"""The one exception that stands for a user's mistake."""


class UserError(ValueError):
    """Something the user can put right. The message names the cause and the cure, as plain text.

    `field` names the setting at fault, where there is one, so that a form can point to it.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
