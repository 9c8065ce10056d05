"""What every structure declares."""

from collections.abc import Mapping
from typing import ClassVar

from ....solver.arrays import Floats
from ....styles.materials import Finish
from ..source import Layout, Sheet, Source
from ..span_set import SpanSet


class Structure(Layout):
    """Builds a network on a cable's spans. This base class is the choice None."""

    label, description, number = "None", "Plain spans", 0
    starts_with: ClassVar[Mapping[str, float]] = {}
    """The starting values of its settings, with lengths in metres."""
    route_of_new: ClassVar[str] = "PATH"
    """The route by which a new one joins the selected objects."""
    uses_docks: ClassVar[bool] = True
    """Whether a new one hangs from the selected objects' docks, if they have any."""
    finish: ClassVar[Finish | None] = None
    """The material that it gets in place of a plain tube's."""

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        """Return the network's spans. `sags` are those of the source's spans with no load."""
        return spans

    def sheet(self, source: Source) -> Sheet | None:
        """Return its deck, if it has one."""
        return None
