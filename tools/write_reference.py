"""Writes the tables in docs/reference/ from the properties' own labels, names and defaults.

python tools/extension.py tools/write_reference.py      (in an environment that has bpy)

What a setting does is in its tooltip, and in `help(api.hang)`. A table follows a comment
that names what it lists: `settings:` the classes that declare them,
`list:` a list on the cable, `operator:` one command, or `commands:` all.
"""

import importlib
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy
from bpy.types import EnumPropertyItem, Property

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "reference"
TABLE = re.compile(r"(<!-- (settings|list|operator|commands):(.*) -->\n)(?:\|.*\n)*")
UNLISTED = {"rna_type", "active_anchor"}


def rewritten(text: str, package: ModuleType) -> str:
    """Return a page with its tables as the properties are now."""
    declared = importlib.import_module(f"{package.__name__}.scene.update.registry").settings()
    hidden = package.settings.Use.HIDDEN
    cable = bpy.types.Object.bl_rna.properties["catenary"].fixed_type

    def table(found: re.Match[str]) -> str:
        kind, names = found[2], found[3].split()
        if kind == "commands":
            return found[1] + commands(package)
        if kind == "operator":
            return found[1] + rows(getattr(bpy.ops.catenary, names[0]).get_rna_type().properties)
        if kind == "list":
            owner = cable.properties[names[0]].fixed_type
            shown = declared[names[0]].kind.declared().values()
        else:
            owner = cable
            shown = [s for name in names for s in declared.values() if s.owner.__name__ == name]
        settings = {each.name: each for each in shown if hidden not in each.use}
        return found[1] + rows((owner.properties[name] for name in settings), settings)

    return TABLE.sub(table, text)


def rows(properties: Iterable[Property], settings: Mapping[str, Any] = {}) -> str:
    lines = ["| Setting | In scripts | Default |\n|---|---|---|\n"]
    for each in properties:
        if each.identifier not in UNLISTED and each.type != "COLLECTION":
            name, value, label = f"`{each.identifier}`", default(each), each.name
            if setting := settings.get(each.identifier):
                value = f"{value} {setting.suffix}".strip()
                label += " ◆" * (each.type == "FLOAT" and each.is_animatable)
                if setting.keyword != setting.name:
                    name = f"`{setting.keyword}=`, or the property {name}"
            lines.append(f"| {label} | {name} | {value} |\n")
    return "".join(lines)


def default(each: Property) -> str:
    if each.type == "ENUM":
        items = sorted(each.enum_items, key=lambda item: item.identifier != each.default)
        return ", or ".join(filter(None, (choice(items[0]), ", ".join(map(choice, items[1:])))))
    if each.type == "BOOLEAN":
        return "On" if each.default else "Off"
    if each.type in ("INT", "FLOAT"):
        return ", ".join(number(each, part) for part in each.default_array or [each.default])
    return ""


def choice(item: EnumPropertyItem) -> str:
    is_plain = item.name.upper().replace(" ", "_") == item.identifier
    return f"`{item.identifier}`" + f" ({item.name})" * (not is_plain)


def number(each: Property, value: float) -> str:
    if each.unit == "ROTATION":
        return f"{math.degrees(value):.4g}°"
    return f"{float(f'{value:.4g}'):,.10g}" if each.type == "FLOAT" else f"{value:,}"


def commands(package: ModuleType) -> str:
    lines = ["| Command | `bpy.ops.catenary.` |\n|---|---|\n"]
    for cls in sorted(package.operators.CLASSES, key=lambda cls: cls.bl_label):
        if "INTERNAL" not in cls.bl_options:
            name = cls.bl_idname.removeprefix("catenary.")
            about = getattr(bpy.ops.catenary, name).get_rna_type()
            lines.append(f"| {about.name} | `{name}` |\n")
    return "".join(lines)


if __name__ == "__main__":
    from bl_ext.user_default import catenary

    for page in FOLDER.glob("*.md"):
        page.write_text(rewritten(page.read_text(encoding="utf-8"), catenary), encoding="utf-8")
