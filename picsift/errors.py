"""The errors that picsift raises on purpose. Each message names the cause and the way out."""


class PicsiftError(Exception):
    """Base of every error that picsift raises on purpose."""


class InputError(PicsiftError, ValueError):
    """A folder, file, name or value that picsift was given cannot be used."""


class UnreadablePicture(InputError):
    """A file is not a picture that can be decoded."""


class PassingTrouble(UnreadablePicture):
    """A file could not be read just now, though it may be fine."""


class TargetExists(InputError):
    """Writing would replace a file, and nobody asked for that."""


class LibraryError(PicsiftError):
    """The library cannot be opened, locked or written."""


class ModelUnavailable(PicsiftError):
    """A model is not cached and cannot be downloaded."""


class DeviceUnavailable(PicsiftError):
    """A GPU or a cluster that was asked for cannot be used."""
