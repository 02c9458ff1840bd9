class UserError(Exception):
    """A fault that the user can put right. The message is one sentence, shown as it is and without a traceback."""


class TooLittleDataError(UserError):
    """Training would give a meaningless model."""
