"""Builds the zip with Blender's own tool, and runs a script with that zip installed.

python tools/extension.py [SCRIPT [ARGUMENT ...]]      (in an environment that has bpy)
"""

import importlib.util
import os
import runpy
import subprocess
import sys
import tempfile
import tomllib
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def blender_tool(*arguments: str | Path) -> None:
    """Run what `blender --command extension` runs."""
    package = Path(importlib.util.find_spec("bpy").origin).parent
    versioned = [package, *package.parents[:4]]  # Once imported, bpy names a folder further in.
    pattern = "[0-9]*/scripts/addons_core/bl_pkg/cli/blender_ext.py"
    tool = next(path for folder in versioned for path in folder.glob(pattern))
    subprocess.run([sys.executable, tool, *arguments], check=True, stdout=subprocess.DEVNULL)


def build(folder: Path) -> Path:
    version = tomllib.loads((ROOT / "blender_manifest.toml").read_text())["version"]
    folder.mkdir(exist_ok=True)
    archive = folder / f"catenary-{version}.zip"
    blender_tool("build", "--source-dir", ROOT, "--output-filepath", archive)
    blender_tool("validate", archive)
    return archive


def install(archive: str | Path) -> None:
    import bpy

    bpy.ops.extensions.package_install_files(
        filepath=str(archive), repo="user_default", enable_on_install=True
    )


def run_script(archive: Path, script: str) -> int:
    with tempfile.TemporaryDirectory(prefix="catenary-") as user_folder:
        os.environ["BLENDER_USER_RESOURCES"] = user_folder
        install(archive)
        sys.path.insert(0, str(Path(script).resolve().parent))
        try:
            runpy.run_path(script, run_name="__main__")
        except Exception:
            traceback.print_exc()
            return 1
    return 0


if __name__ == "__main__":
    built = build(ROOT / "dist")
    print(f"Built {built}", flush=True)
    sys.argv.pop(0)
    status = run_script(built, sys.argv[0]) if sys.argv else 0
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # bpy can crash or hang in an ordinary exit.
