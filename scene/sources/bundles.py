"""Several strands for each span, each a little different."""

from typing import TYPE_CHECKING

import numpy as np

from ...solver.arrays import Floats
from ..data import hash_random, table
from ..data.modes import CODES
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings

_END, _SLACK, _RADIUS = range(3)
LEAST_SLACK = 0.25  # A strand of fixed length keeps this share of its span's slack.


def expand(
    spans: Floats, layout: SpanSet, settings: "CableSettings", floor: float
) -> tuple[Floats, Floats]:
    """Return a table of strands, span after span, and what each one's radius is multiplied by.

    The spread takes no end below `floor`, and makes no strand impossible if its span is not.
    """
    strand, seed = np.arange(settings.strands), settings.seed
    starts, ends = (identity[:, None] for identity in layout.identities())
    if layout.lengths is not None:  # A length cut to fit would be too short once its ends shift.
        chords = np.linalg.norm(layout.ends - layout.starts, axis=1)
        factors = np.clip(layout.lengths / np.maximum(chords, 1e-30) - 1, 0, 1)
        spans = table.new_table(layout.starts, layout.ends, "FACTOR", factors)
    strands, up = np.repeat(spans, len(strand), axis=1), table.up_of(settings.gravity)
    chords, lower = _chords(strands), _lower_ends(strands, up)
    # The shift belongs to the anchor and the radius to the strand, so a strand runs on unbroken.
    for rows, anchor in ((table.START, starts), (table.END, ends)):
        least = np.minimum(up @ strands[rows], floor)
        strands[rows] += settings.spread * hash_random.in_ball(seed, _END, anchor, strand).reshape(
            3, -1
        )
        strands[rows] += up[:, None] * np.maximum(least - up @ strands[rows], 0)
    values, modes = strands[table.VALUE], strands[table.MODE]
    rows = (modes == CODES["LENGTH"]) & (values >= chords)
    values[rows] = np.maximum(values, _chords(strands) + LEAST_SLACK * (values - chords))[rows]
    rows = (modes == CODES["LOWEST"]) & (values <= lower)
    values[rows] = np.minimum(values, _lower_ends(strands, up))[rows]
    slack = hash_random.signed(
        seed, _SLACK, np.minimum(starts, ends), np.maximum(starts, ends), strand
    )
    strands[table.SLACK_SCALE] += settings.slack_variation * slack.reshape(-1)
    radius = 1 + settings.radius_variation * hash_random.signed(seed, _RADIUS, strand)
    return strands, np.tile(radius, spans.shape[1])


def _chords(spans: Floats) -> Floats:
    return np.linalg.norm(spans[table.END] - spans[table.START], axis=0)


def _lower_ends(spans: Floats, up: Floats) -> Floats:
    return np.minimum(up @ spans[table.START], up @ spans[table.END])
