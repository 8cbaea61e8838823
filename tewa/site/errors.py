"""What a service may raise besides InputError and Refused. The text is shown to users."""


class Conflict(Exception):
    """The object is no longer, or not yet, in the state that the request assumes."""


class DamagedFile(Exception):
    """A stored file is missing, or is not what was written."""
