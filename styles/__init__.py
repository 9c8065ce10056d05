"""Node groups and materials that turn a centre line into what is seen."""

from ..settings import Choice, Settings, Use
from . import arch, chain, coil, corrugated, custom, line, ribbon, rope, tube
from .style import Look, Style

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


class StyleChoice(Look):
    style = Choice("Style", "What is drawn along the centre line", STYLES, use=Use.OPERATOR)


def style_of(settings: Settings) -> Style:
    """Return a cable's style."""
    return settings.view(STYLES[StyleChoice.style.read(settings)])
