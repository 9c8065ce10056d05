"""What every structure declares."""

from collections.abc import Mapping
from typing import ClassVar

from ....solver.arrays import Floats
from ....styles.materials import Finish
from ..source import Layout, Sheet, Source
from ..span_set import SpanSet


class Structure(Layout):
    """Turns a cable's spans into many pieces. This base leaves them as they are."""

    label, description, number = "None", "Plain spans", 0
    starts_with: ClassVar[Mapping[str, float]] = {}
    """The settings that suit a new one, with lengths in metres."""
    route_of_new: ClassVar[str] = "PATH"
    uses_docks: ClassVar[bool] = True
    finish: ClassVar[Finish | None] = None
    """In place of a plain tube's."""

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        """Return the pieces. `sags` are those of the spans with nothing on them."""
        return spans

    def sheet(self, source: Source) -> Sheet | None:
        """Return the faces that it has."""
        return None
