class ModelError(Exception):
    """A model cannot be found, fetched, read or trained. The message says what to do."""


class DamagedModel(ModelError):
    """Trying again will not help."""


class UnusableEncoder(ModelError):
    """It cannot be downloaded, or is not of a kind that can tag."""
