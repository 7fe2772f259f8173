"""What the package raises."""


class RewardError(Exception):
    """The base of all the others."""


class InputError(RewardError, ValueError):
    """A malformed or oversized rollout."""


class ConfigError(RewardError, ValueError):
    """An unknown key or a bad value in the config."""


class ModelError(RewardError):
    """The model is missing or damaged."""


class DeviceError(RewardError):
    """The device is absent or failed."""


class OutOfMemoryError(RewardError, MemoryError):
    """On the host or the GPU. The scorer is still usable."""


class ForkedError(RewardError):
    """The scorer belongs to the process that this one was forked from."""


class ServerError(RewardError):
    """The server behind a `url` cannot be reached, refuses us, or keeps failing."""


class VerifierError(RewardError):
    """The caller's own verifier raised an exception."""


class InstallError(RewardError, ImportError):
    """The native library cannot be used with the installed torch, or an extra is missing."""
