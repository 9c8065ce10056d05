"""The settings that make a cable swing as the timeline plays."""

from collections.abc import Mapping
from typing import NamedTuple

from ...fields import Zero
from ...settings import Number, Toggle, Use, Whole
from ...styles.versions import all_curves
from .cable_settings import CableSettings
from .drivers import has_own_animation

MOST_FRAMES = 10_000


class MotionOverride(NamedTuple):
    """The motion settings that a bake overrides. None keeps the cable's own."""

    inertia: bool | None = None
    damping: float | None = None
    gusts: float | None = None
    pre_roll: int | None = None
    speed: float = 1
    """Seconds of the cable's time in one of the scene's."""
    loop: bool = False


class BakeMotion(NamedTuple):
    """The frames of a bake, and its motion overrides by each cable's session id."""

    frames: range
    motions: Mapping[int, MotionOverride]


class Swing(CableSettings):
    """Inertia, damping, gusts and breaking."""

    default_use = Use.KEYWORD | Use.SHAPE

    inertia = Toggle("Inertia", "Let the cable lag, swing and rebound as the timeline plays")
    damping = Number(
        "Damping",
        "How quickly a swing dies. At 1 it falls to about a third in a second",
        default=0.5,
        min=0,
        max=100,
        soft_max=10,
        suffix="/s",
    )
    gusts = Number(
        "Gusts",
        "The speed of the strongest gusts in metres a second, on top of any Wind. A breeze has 5",
        min=0,
        max=100,
        soft_max=30,
        step=50,
        precision=1,
        suffix="m/s",
    )
    pre_roll = Whole(
        "Pre-Roll",
        "How many frames before the scene's first the cable starts to swing",
        min=0,
        max=MOST_FRAMES,
        soft_max=250,
    )
    breaking_tension = Number(
        "Breaks At",
        "The tension in newtons past which the cable parts. With 0 it never does",
        min=0,
        max=1e18,
        step=1000,
        precision=0,
        suffix="N",
        zero=Zero("Never", lambda settings: 2000 * settings.weight),
    )

    def changed(self, name: str) -> None:
        super().changed(name)
        if name == "gusts" and self.gusts:
            self.inertia = True

    def has_inertia(self) -> bool:
        """Return whether the cable has inertia. One that can break or be let go always has."""
        return self.inertia or self.can_come_loose()

    def can_come_loose(self) -> bool:
        """Whether it can break, or an anchor lets go of it on any frame."""
        return self.is_ever_on("breaking_tension") or self.is_ever_let_go()

    def is_ever_let_go(self) -> bool:
        """Return whether any anchor's Holds is off or keyed."""
        holds = [True] * len(anchors := self.anchors.stored)
        anchors.foreach_get("holds", holds)
        curves = all_curves(self.cable) if has_own_animation(self.cable) else ()
        return not all(holds) or any(each.data_path.endswith("].holds") for each in curves)
