"""Tells Blender what a cable depends on.

A pointer property is no dependency, but a driver variable is. So each cable has one driver, on a
property that nothing reads. Blender then evaluates hidden anchors too, and lists the cable as
updated whenever one of them moves. A sum needs no permission to run scripts.
"""

from typing import Any, NamedTuple

from bpy.types import Object

PROPERTY = "_catenary_links"
PATH = f'["{PROPERTY}"]'


class Link(NamedTuple):
    name: str
    target: Object
    bone: str = ""
    geometry: bool = False


def connect(cable: Object, links: list[Link]) -> None:
    driver = _driver(cable)
    if driver is None:
        if not links:
            return
        cable[PROPERTY] = 0.0
        curve: Any = cable.driver_add(PATH)
        driver = curve.driver
        driver.type = "SUM"

    wanted = {link.name: link for link in links}
    for variable in list(driver.variables):
        if wanted.get(variable.name) == _as_link(variable):
            del wanted[variable.name]
        else:
            driver.variables.remove(variable)
    for link in wanted.values():
        variable = driver.variables.new()
        variable.name = link.name
        if link.geometry:
            variable.targets[0].id = link.target
            variable.targets[0].data_path = "dimensions[0]"
        else:
            variable.type = "TRANSFORMS"
            variable.targets[0].id = link.target
            if link.bone:
                variable.targets[0].bone_target = link.bone


def count(cable: Object) -> int:
    driver = _driver(cable)
    return len(driver.variables) if driver else 0


def disconnect(cable: Object) -> None:
    if PROPERTY in cable:
        cable.driver_remove(PATH)
        del cable[PROPERTY]
    animation = cable.animation_data
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        cable.animation_data_clear()


def bone_target(cable: Object, name: str) -> Any:
    """The driver target of a link. Blender keeps its bone's name up to date through renames."""
    driver = _driver(cable)
    variable = driver.variables.get(name) if driver else None
    return variable.targets[0] if variable and variable.targets[0].bone_target else None


def has_own_animation(cable: Object) -> bool:
    """Whether keys, or drivers other than ours, may change the cable's settings."""
    animation = cable.animation_data
    if animation is None:
        return False
    ours = _driver(cable) is not None
    return bool(animation.action or animation.nla_tracks or len(animation.drivers) > ours)


def _driver(cable: Object) -> Any:
    animation = cable.animation_data
    curve = animation.drivers.find(PATH) if animation else None
    return curve.driver if curve else None


def _as_link(variable: Any) -> Link:
    target = variable.targets[0]
    return Link(variable.name, target.id, target.bone_target, variable.type == "SINGLE_PROP")
