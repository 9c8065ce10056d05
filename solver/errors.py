"""The error that every solver raises, and the status of a span."""

from enum import IntEnum


class CatenaryError(ValueError):
    """No cable fits the input. The message names the cause, and the span if there are several."""


class Status(IntEnum):
    """The outcome for one span. A span that is not OK is drawn as its chord."""

    OK = 0
    TOO_SHORT = 1
    """The length is less than the distance between the anchors."""
    TOO_HIGH = 2
    """The lowest height asked for is above the lower anchor."""
    TOO_SLACK = 3
    """The parameter is so small that the cable would be over a billion chords long."""
    INVALID = 4
    """The shape input is negative, not finite or too large."""
    BELOW_FLOOR = 5
    """An anchor is below the floor."""
    UNSOLVED = 6
    """No equilibrium was found."""
