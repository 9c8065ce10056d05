"""Passes settings from one cable to another."""

from bpy.types import Object

from ...settings import Pick, Use
from ...styles import style_of
from ..data.cable_settings import CableSettings, ShapeInput, settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.stiffness import Stiffness
from ..sources import source_of, span_values
from ..sources.structures import has_knots
from ..update import callbacks, registry


def copy_settings(source: Object, cable: Object, shape: bool, look: bool) -> None:
    """Copy the shape settings, the look settings or both from `source` to `cable`."""
    require_editable(cable)
    given, settings = settings_of(source), settings_of(cable)
    with suppress_updates():
        for name, setting in registry.settings(Use.LOOK).items() if look else ():
            settings.assign({name: setting.read(given)})
            if isinstance(setting, Pick) and setting.part:
                settings.note_part(name)
        if look:
            settings.view(Stiffness).limp_segments = given.view(Stiffness).limp_segments
        if shape:
            shared, left_out = registry.settings(Use.SHAPE), _not_copied(given, settings)
            names = [name for name in shared if name not in left_out]
            settings.assign({name: shared[name].read(given) for name in names})
            span_values.remove(cable)
        if look and source.material_slots and cable.material_slots:
            cable.material_slots[0].material = source.material_slots[0].material
        callbacks.refresh(cable)


def _not_copied(given: CableSettings, settings: CableSettings) -> list[str]:
    """List the shape settings that must not be copied from `given` to `settings`.

    A net takes no shape input but Slack. Gravity is not copied between a cable that stands and one
    that hangs, or an arch would turn over.
    """
    inputs = [*ShapeInput.declared(), "previous_mode", "held_mode", "held_value"]
    stand = [style_of(each).stands or bool(source_of(each).sheet()) for each in (given, settings)]
    left_out = inputs if given.mode != "FACTOR" and has_knots(settings) else []
    return left_out if stand[0] == stand[1] else [*left_out, "gravity"]
