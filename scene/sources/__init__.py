"""Sources, which say where a cable's spans run: anchors, poles, a guide, a net or a curve."""

from typing import TypeVar

from ...settings import Choice, Settings
from . import anchors, arrays, curve_path, guide, net, poles
from .source import Source

Chosen = TypeVar("Chosen", bound=Source)
SOURCES: dict[str, type[Source]] = {
    "ANCHORS": anchors.Anchors,
    "POLES": poles.Poles,
    "GUIDE": guide.Guide,
    "ARRAYS": arrays.Arrays,
    "NET": net.NetSource,
    "PATH": curve_path.CurvePath,
}


class SourceChoice(Settings):
    """The hidden setting that picks a cable's source."""

    source = Choice("", "Where the spans come from", SOURCES, options={"HIDDEN"})


def source_of(settings: Settings) -> Source:
    """Return a cable's source."""
    return settings.view(SOURCES[SourceChoice.source.read(settings)])


def choose(settings: Settings, kind: type[Chosen]) -> Chosen:
    """Set a new cable's source, and return its settings as that source."""
    settings.view(SourceChoice).source = next(n for n, each in SOURCES.items() if each is kind)
    return settings.view(kind)
