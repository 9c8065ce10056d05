"""Tells Blender what a cable depends on.

A pointer property is no dependency, but a driver variable is. So each cable has a driver, on a
property that nothing reads. Blender then evaluates hidden anchors too, and lists the cable as
updated whenever one of them moves. A sum needs no permission to run scripts.
"""

from typing import Any, NamedTuple

from bpy.types import Driver, DriverTarget, DriverVariable, FCurve, Object

from ...saved_format import LINKS

# Adding a variable goes through all the others of its driver, so a long line has several.
PER_DRIVER = 200
GEOMETRY = "dimensions[0]"  # Depends on an object's evaluated shape, and on its transform.
# Stands in for GEOMETRY where that would close a circle: it still shows the link, but is none.
IN_CIRCLE = "pass_index"


class Link(NamedTuple):
    """One dependency of a cable, held as a driver variable."""

    name: str
    target: Object
    bone: str = ""
    path: str = ""
    """A property of the target to depend on, in place of its transform."""


def connect(cable: Object, links: list[Link]) -> None:
    """Make the cable's driver variables match `links`, keeping those that already do."""
    drivers, wanted = _drivers(cable), {link.name: link for link in links}
    for number, driver in enumerate(drivers):
        if _name(number) not in cable:  # Link Animation Data brings a driver without its property.
            cable[_name(number)] = 0.0
        for variable in list(driver.variables):
            if wanted.get(variable.name) == _as_link(variable):
                del wanted[variable.name]
            else:
                driver.variables.remove(variable)

    missing, number = list(wanted.values())[::-1], 0
    while missing:
        variables = (drivers[number] if number < len(drivers) else _add(cable, number)).variables
        for _ in range(min(PER_DRIVER - len(variables), len(missing))):
            _fill(variables.new(), missing.pop())
        number += 1


def shapes_of(objects: list[Object]) -> list[Link]:
    """Return links on some objects' geometry, which have Blender evaluate even disabled ones."""
    return [Link(f"cable{number}", obj, path=GEOMETRY) for number, obj in enumerate(objects)]


def current(cable: Object) -> list[Link]:
    """Return the links that the cable has now."""
    return [_as_link(variable) for driver in _drivers(cable) for variable in driver.variables]


def is_ours(curve: FCurve) -> bool:
    """Whether a driver is one that holds links."""
    return curve.data_path.startswith(f'["{LINKS}')


def reads_shape(path: str) -> bool:
    """Whether a driver variable with this data path stands for its target's geometry."""
    return path == IN_CIRCLE or path.startswith(("dimensions", "bound_box"))


def disconnect(cable: Object) -> None:
    """Remove a cable's links, and its animation data if nothing else is in it."""
    animation = cable.animation_data
    if animation is None:
        return
    for curve in list(filter(is_ours, animation.drivers)):
        animation.drivers.remove(curve)
    if not (animation.action or animation.drivers or animation.nla_tracks):
        cable.animation_data_clear()


def bone_target(cable: Object, name: str, armature: Object | None) -> DriverTarget | None:
    """Find a link's driver target. Blender keeps its bone's name up to date through renames."""
    for driver in _drivers(cable):
        target = variable.targets[0] if (variable := driver.variables.get(name)) else None
        if target and target.bone_target and target.id == armature:
            return target
    return None


def is_connected(obj: Object) -> bool:
    """Whether an object has our driver."""
    return bool(obj.animation_data and obj.animation_data.drivers.find(f'["{LINKS}"]'))


def has_own_animation(cable: Object) -> bool:
    """Whether keys, or drivers other than ours, may change the cable's settings."""
    animation = cable.animation_data
    if animation is None:
        return False
    return bool(animation.action or animation.nla_tracks) or not all(
        map(is_ours, animation.drivers)
    )


def _name(number: int) -> str:
    return f"{LINKS}_{number}" if number else LINKS


def _drivers(cable: Object) -> list[Driver]:
    animation, found = cable.animation_data, []
    while animation and (curve := animation.drivers.find(f'["{_name(len(found))}"]')):
        found.append(curve.driver)
    return found


def _add(cable: Object, number: int) -> Driver:
    cable[_name(number)] = 0.0
    curve: Any = cable.driver_add(f'["{_name(number)}"]')
    curve.driver.type = "SUM"
    return curve.driver


def _fill(variable: DriverVariable, link: Link) -> None:
    variable.name = link.name
    if not link.path:
        variable.type = "TRANSFORMS"
    target = variable.targets[0]
    target.id = link.target
    if link.path:
        target.data_path = link.path
    elif link.bone:
        target.bone_target = link.bone


def _as_link(variable: DriverVariable) -> Link:
    target = variable.targets[0]
    held: Any = target.id  # None once its object is removed.
    return Link(variable.name, held, target.bone_target, target.data_path)
