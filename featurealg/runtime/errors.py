"""The exceptions and warnings, all under one root each."""


class FeatureAlgError(Exception):
    """The root of every error that featurealg raises on purpose."""


class InputError(FeatureAlgError, ValueError):
    """An argument cannot be used as given."""


class NegativeWeightError(InputError):
    """A weight is below zero, so inclusion has no meaning."""


class UnknownWordError(InputError, KeyError):
    """A word has no vector."""

    # KeyError would print the message in quotes.
    __str__ = Exception.__str__


class UnknownRowError(InputError, IndexError):
    """A row or column number lies outside the space."""


class NumericalError(InputError, FloatingPointError):
    """A result underflows or overflows float64."""


class LimitError(InputError):
    """An input or a result is past a stated limit on size."""


class FormatError(InputError):
    """A file is damaged, ambiguous or of another kind, or a format cannot hold the data."""


class MissingFileError(FeatureAlgError, FileNotFoundError):
    """A file does not exist."""


class MissingDependencyError(FeatureAlgError, ImportError):
    """An optional package or data set is not installed."""


class FeatureAlgWarning(UserWarning):
    """The root of featurealg's warnings."""


class EmptyPremiseWarning(FeatureAlgWarning):
    """Some premises have no features, so they lie within every hypothesis."""
