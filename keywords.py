"""The settings that scripts give as keywords, for an editor's completion and for `help`.

`tools/write_keywords.py` writes the first class from the declared settings.
"""

import functools
import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict, TypeVar, cast

from bpy.types import Collection, Material, Object
from numpy.typing import ArrayLike

from .scene.edit import checks
from .scene.update import registry
from .settings import Choice, Setting, Use

Function = TypeVar("Function", bound=Callable[..., object])


class Declared(TypedDict, total=False):
    mode: Literal["FACTOR", "LENGTH", "SAG", "LOWEST", "TENSION"]
    length_factor: ArrayLike
    length: ArrayLike
    sag: ArrayLike
    lowest: ArrayLike
    tension: ArrayLike
    radius: float
    sides: int
    caps: bool
    roll: float
    vertex_colour: bool
    strands: int
    bundle: Literal["LOOSE", "PACKED"]
    seed: int
    spread: float
    slack_variation: float
    radius_variation: float
    bundle_twist: float
    ties: bool
    tie_spacing: float
    loosen: float
    tie_piece: Object | None
    tie_material: Material | None
    face_material: Material | None
    scale_object: Object | None
    weight: float
    gravity: ArrayLike
    segments: int
    structure: Literal["NONE", "WEB", "OVERHEAD", "BRIDGE"]
    style: Literal[
        "TUBE", "RIBBON", "ROPE", "CHAIN", "COIL", "CORRUGATED", "CUSTOM", "ARCH", "LINE"
    ]
    hung: Literal["NONE", "BULB", "OBJECT", "COLLECTION", "PENNANT", "LEAF"]
    hung_object: Object | None
    hung_collection: Collection | None
    bulb_material: Material | None
    hung_material: Material | None
    hung_spacing: float
    hung_count: int
    hung_by_width: bool
    hung_gap: float
    hung_margin: float
    hung_across: bool
    hung_align: Literal["PLUMB", "TANGENT", "SEATED"]
    hung_scale: float
    hung_spacing_jitter: float
    hung_turn_jitter: float
    hung_tilt_jitter: float
    hung_scale_jitter: float
    hung_patches: float
    hung_seed: int
    end_kind: Literal[
        "NONE",
        "PLUG",
        "INSULATOR",
        "RJ45",
        "USB_C",
        "JACK",
        "COUPLING",
        "EYE",
        "HOOK",
        "SHACKLE",
        "FRAYED",
    ]
    last_end_kind: Literal[
        "SAME",
        "NONE",
        "PLUG",
        "INSULATOR",
        "RJ45",
        "USB_C",
        "JACK",
        "COUPLING",
        "EYE",
        "HOOK",
        "SHACKLE",
        "FRAYED",
    ]
    end_piece: Object | None
    end_material: Material | None
    last_end_material: Material | None
    end_sides: Literal["BOTH", "START", "END", "OUTER"]
    end_scale: float
    clips: bool
    clip_piece: Object | None
    clip_material: Material | None
    kinks: float
    kink_size: float
    curl: float
    color: ArrayLike
    use_color: bool
    palette_use: Literal["NONE", "STRANDS", "HUNG"]
    palette_size: int
    palette_order: Literal["CYCLE", "RANDOM"]
    palette_1: ArrayLike
    palette_2: ArrayLike
    palette_3: ArrayLike
    palette_4: ArrayLike
    palette_5: ArrayLike
    palette_6: ArrayLike
    palette_7: ArrayLike
    palette_8: ArrayLike
    sway: float
    sway_speed: float
    sway_phase: float
    taper: float
    viewport_detail: Literal["FULL", "LOW"]
    instances: Literal["AUTO", "REAL", "KEEP"]
    route: Literal["PATH", "LOOP", "STAR", "PAIRS"]
    pole_attribute: str
    max_span: float
    pole_turn: float
    along_curve: bool
    slack_attribute: str
    radius_attribute: str
    shell: bool
    radials: int
    web_turns: int
    irregularity: float
    hangers: int
    hanger_gap: float
    stagger: float
    deck_width: float
    deck_curve: float
    deck_weight: float
    inertia: bool
    damping: float
    gusts: float
    pre_roll: int
    breaking_tension: float
    collide: Literal["NONE", "SCENE", "COLLECTION"]
    collide_collection: Collection | None
    pass_through: Object | Sequence[Object]
    friction: float
    bending_length: float
    use_normals: bool
    physics: bool
    axial_stiffness: float
    expansion: float
    diameter: float
    temperature: float
    reference_temperature: float
    wind_pressure: float
    wind_direction: ArrayLike
    ice: float
    free_end: bool
    floor: Literal["NONE", "HEIGHT", "OBJECT"]
    floor_height: float
    floor_object: Object | None
    clearance_terrain: Object | None
    clearance_limit: float
    show_tension: bool
    profile: Object | None
    ribbon_shape: Literal["CROSSED", "FLAT", "UPRIGHT"]
    rope_strands: int
    lay_length: float
    piece_axis: Literal["AUTO", "X", "Y", "Z"]
    link: Object | None
    link_pitch: float
    coil_turns: int
    coil_radius: float
    coil_lead: float
    rib_pitch: float
    custom_mesh: Object | None
    custom_fit: Literal["REPEAT", "STRETCH"]
    arch_form: Literal["ARCH", "VAULT", "DOME"]
    arch_depth: float
    stones: int
    stone_joint: float
    weighted: bool
    foot_ratio: float


class Keywords(Declared, total=False):
    material: Material | Sequence[Material] | str | None
    palette: ArrayLike


class NewKeywords(Keywords, total=False):
    collection: Collection | None


class Changes(Keywords, total=False):
    guide: Object
    pole: Object | Collection | None
    terrain: Object | None
    live: bool


_OTHERS = {
    "material": 'A Blender material, one for each span, or a conductor such as "HAWK"',
    "palette": "Up to eight colors for the hung objects, or else for the strands",
    "collection": "Where a new cable goes. By default, the active collection",
}


def takes_settings(function: Function) -> Function:
    """Have a function take the settings by their keywords, and list those in its docstring."""

    @functools.wraps(function)
    def by_keywords(*arguments: object, **given: object) -> object:
        return function(*arguments, **checks.by_saved_names(given))

    lines = [_line(each) for each in registry.settings(Use.KEYWORD).values()]
    lines += (f"{name}: {about}." for name, about in _OTHERS.items())
    wrapped = (
        textwrap.fill(line, 96, initial_indent="  ", subsequent_indent=" " * 6) for line in lines
    )
    by_keywords.__doc__ = "\n".join((inspect.getdoc(function) or "", "", "Settings:", *wrapped))
    return cast(Function, by_keywords)


def _line(setting: Setting[Any]) -> str:
    """Describe a setting for `help`: its keyword, default, label and tooltip."""
    default = setting.options.get("default")
    shown = (
        ""
        if default is None
        else f"={default:.4g}"
        if isinstance(default, float)
        else f"={default}"
    )
    if isinstance(setting, Choice):
        shown = "=" + " | ".join(f'"{name}"' for name in setting.choices)
    return (
        f"{setting.keyword}{shown} ({setting.options['name']}): {setting.options['description']}."
    )
