"""Loose bundles: several strands for each span, which differ at random."""

import math
from typing import NamedTuple

import numpy as np

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import hash_random, table
from ..data.cable_settings import CableSettings
from ..data.modes import CODES
from .span_set import SpanSet

_END, _SLACK, _RADIUS = range(3)  # Each random variation has a stream of its own.
LEAST_SLACK = 0.25  # A strand of fixed length keeps this share of its span's slack.


class Bundle(NamedTuple):
    """The settings by which a cable's strands differ from each other."""

    strands: int
    seed: int
    spread: float
    slack_variation: float
    radius_variation: float

    def radius_scale(self) -> Floats:
        """Return what each strand's radius is multiplied by."""
        chance = hash_random.signed(self.seed, _RADIUS, np.arange(self.strands))
        return 1 + self.radius_variation * chance

    def expand(self, columns: Floats, spans: SpanSet, up: Floats, floor: float) -> Floats:
        """Turn a table of spans into a table of their strands, span after span.

        The spread takes no end below `floor`, and makes no strand impossible if its span is not.
        """
        strand, (starts, ends) = np.arange(self.strands), (ids[:, None] for ids in spans.ids())
        strands = np.repeat(columns, self.strands, axis=1)
        values, modes = strands[table.VALUE], strands[table.MODE]
        chords, lower = _chords(strands), _lower_ends(strands, up)
        if spans.lengths is not None:  # A length cut to fit would be too short once its ends shift.
            values[:] = np.clip(values / np.maximum(chords, 1e-30) - 1, 0, 1)
            modes[:] = CODES["FACTOR"]
        # The shift belongs to the anchor and the radius to the strand, so strands run unbroken.
        for rows, anchor in ((table.START, starts), (table.END, ends)):
            least = np.minimum(up @ strands[rows], floor)
            shift = hash_random.in_ball(self.seed, _END, anchor, strand).reshape(3, -1)
            strands[rows] += self.spread * shift
            strands[rows] += up[:, None] * np.maximum(least - up @ strands[rows], 0)
        rows = (modes == CODES["LENGTH"]) & (values >= chords)
        values[rows] = np.maximum(values, _chords(strands) + LEAST_SLACK * (values - chords))[rows]
        rows = (modes == CODES["LOWEST"]) & (values <= lower)
        values[rows] = np.minimum(values, _lower_ends(strands, up))[rows]
        span = np.minimum(starts, ends), np.maximum(starts, ends)
        slack = hash_random.signed(self.seed, _SLACK, *span, strand).reshape(-1)
        strands[table.SLACK_SCALE] += self.slack_variation * slack
        return strands


def read(settings: CableSettings) -> Bundle | None:
    """Return a cable's bundle, or None if only one line of it is solved."""
    return of(settings) if settings.lines > 1 else None


def of(settings: CableSettings) -> Bundle:
    """Return a cable's bundle settings, or raise if one is not a number."""
    bundle = Bundle(*(getattr(settings, name) for name in Bundle._fields))
    if math.isnan(sum(bundle)):
        raise CatenaryError("A setting of the bundle is not a number. Type it in again")
    return bundle


def _chords(spans: Floats) -> Floats:
    return np.linalg.norm(spans[table.END] - spans[table.START], axis=0)


def _lower_ends(spans: Floats, up: Floats) -> Floats:
    """Return the height of each span's lower end."""
    return np.minimum(up @ spans[table.START], up @ spans[table.END])
