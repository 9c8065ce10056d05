"""Node groups and materials that turn a centre line into what is seen."""

from . import arch, chain, coil, custom, line, ribbon, rope, tube
from .groups import Recipe

STYLES: dict[str, Recipe] = {
    "TUBE": tube.RECIPE,
    "RIBBON": ribbon.RECIPE,
    "ROPE": rope.RECIPE,
    "CHAIN": chain.RECIPE,
    "COIL": coil.RECIPE,
    "CUSTOM": custom.RECIPE,
    "ARCH": arch.RECIPE,
    "LINE": line.RECIPE,
}
