"""Node groups and materials that turn a centre line into what is seen.

A style is a subclass of `Style` (`style.py`) that is listed in `STYLES`. Its group is written with
a `Builder` (`builder.py`), from the shared steps in `spans.py`, `sweep.py` and `marks.py`. Modules
such as `kinks.py` and `paint.py` hold the other modifiers of a cable's stack.
"""

from ..settings import Choice, Settings, Use
from . import arch, chain, coil, corrugated, custom, line, ribbon, rope, tube
from .style import LookSettings, Style

STYLES: dict[str, type[Style]] = {
    "TUBE": tube.Tube,
    "RIBBON": ribbon.Ribbon,
    "ROPE": rope.Rope,
    "CHAIN": chain.Chain,
    "COIL": coil.Coil,
    "CORRUGATED": corrugated.Corrugated,
    "CUSTOM": custom.Custom,
    "ARCH": arch.Arch,
    "LINE": line.Line,
}


class StyleChoice(LookSettings):
    """The setting that picks one of `STYLES`."""

    style = Choice("Style", "What is drawn along the centre line", STYLES, use=Use.OPERATOR)


def style_of(settings: Settings) -> Style:
    """Return a cable's style."""
    return settings.view(STYLES[StyleChoice.style.read(settings)])
