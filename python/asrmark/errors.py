"""What asrmark raises."""


class AsrmarkError(Exception):
    """The base of the errors below. Each message names the cause and the way out."""


class UsageError(AsrmarkError, ValueError):
    """An argument or a setting is wrong."""


class InputError(AsrmarkError, ValueError):
    """Texts or a file of yours are missing or wrong."""


class EngineError(AsrmarkError, RuntimeError):
    """An engine or a model cannot be had."""


class JournalError(AsrmarkError):
    """A journal is missing, damaged, in use or from other conditions."""


class OutputError(AsrmarkError, OSError):
    """A result cannot be written."""


class AsrmarkWarning(UserWarning):
    """Something that bears on the figures, such as a missing hypothesis."""
