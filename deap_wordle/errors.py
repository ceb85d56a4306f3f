"""The error that users can mend."""


class InputError(ValueError):
    """A file, word or setting that cannot be used. The message is one line and names the cause."""
