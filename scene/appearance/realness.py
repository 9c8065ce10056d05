"""Whether a cable's instances are made real, and with which group and inputs."""

from bpy.types import Collection, Mesh, Object

from ...saved_format import UV
from ...styles import limits, real
from ...styles.groups import Recipe
from ...styles.preview import Preview
from ...styles.style import Inputs
from .inputs import Look


def recipe(look: Look, inputs: Inputs, triangles: float) -> Recipe | None:
    """Return the group that makes instances of so many triangles real, if they are to be."""
    choice = look.settings.view(Preview).instances
    most = {"AUTO": limits.REAL_TRIANGLES, "REAL": limits.MAX_REAL_TRIANGLES, "KEEP": 0}[choice]
    if not 0 < triangles <= most:
        return None
    has_lights = any(obj.type == "LIGHT" for obj in _models(look, inputs))
    return real.WITH_LIGHTS if has_lights else real.RECIPE


def uv_names(look: Look, inputs: Inputs) -> Inputs:
    """Return that group's inputs."""
    meshes = (obj.data for obj in _models(look, inputs) if isinstance(obj.data, Mesh))
    used = {layer.name for mesh in meshes for layer in mesh.uv_layers if layer.active_render}
    names = sorted(used - {UV}) + [""] * len(real.UV_NAMES)
    return dict(zip(real.UV_NAMES, names, strict=False))


def _models(look: Look, inputs: Inputs) -> set[Object]:
    """All objects that the groups are given, and what those instance in turn."""
    given = (each for each in inputs.values() if isinstance(each, Object | Collection))
    roots = (
        o for each in given for o in (each.all_objects if isinstance(each, Collection) else [each])
    )
    needs = (need for root in roots for need in look.context.upstream_of(root, True))
    return {obj for obj, is_shape in needs if is_shape}
