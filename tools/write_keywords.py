"""Writes the class `Declared` in keywords.py from the declared settings.

python tools/extension.py tools/write_keywords.py      (in an environment that has bpy), then lint
"""

import re
from pathlib import Path

from bl_ext.user_default.catenary import settings
from bl_ext.user_default.catenary.scene.data.modes import INPUTS
from bl_ext.user_default.catenary.scene.update import registry

PLAIN = {"Toggle": "bool", "Whole": "int", "Number": "float", "Text": "str", "Vector": "ArrayLike"}


def annotation(setting: settings.Setting) -> str:
    if isinstance(setting, settings.Choice):
        return "Literal[" + ", ".join(f'"{name}"' for name in setting.choices) + "]"
    if isinstance(setting, settings.Pick):
        return f"{setting.kind.__name__} | None"
    if isinstance(setting, settings.Picks):
        return "Object | Sequence[Object]"
    return "ArrayLike" if setting.name in INPUTS else PLAIN[type(setting).__name__]


declared = registry.settings(settings.Use.KEYWORD)
# `lay` has an argument of that name, which a keyword must not share.
fields = "".join(
    f"    {each.keyword}: {annotation(each)}\n"
    for each in declared.values()
    if each.name != "settle"
)
path = Path(__file__).resolve().parents[1] / "keywords.py"
pattern = re.compile(r"(class Declared\(TypedDict, total=False\):\n).*?\n\n", re.DOTALL)
path.write_text(pattern.sub(lambda found: found[1] + fields + "\n", path.read_text(), count=1))
