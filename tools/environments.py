"""Makes the virtual environments under .venv/, from the groups in pyproject.toml."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON_OF = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13"}
RUNNING = "{}.{}".format(*sys.version_info)
WHEELS = {
    ("Linux", "x86_64"): ["4.2", "4.5", "5.2"],
    ("Windows", "amd64"): ["4.2", "4.5", "5.2"],
    ("Windows", "arm64"): ["4.5", "5.2"],
    ("Darwin", "arm64"): ["4.2", "4.5", "5.2"],
    ("Darwin", "x86_64"): ["4.2", "4.5"],
}
# What the bpy wheels link to on Linux. A desktop has them; a bare server may not.
DEBIAN_LIBRARIES = (
    "libgl1 libsm6 libice6 libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxkbcommon0 "
    "libxt6 libxxf86vm1 libgomp1"
)


def blenders() -> list[str]:
    """List the versions that have a bpy wheel for this machine, oldest first."""
    return WHEELS.get((platform.system(), platform.machine().lower()), [])


def default_blender() -> str:
    """Return the newest whose Python is the running one, or else the newest, or exit."""
    if not (versions := blenders()):
        sys.exit(f"Blender has no bpy module for {platform.system()} on {platform.machine()}")
    return ([each for each in versions if PYTHON_OF[each] == RUNNING] or versions)[-1]


def with_blender(version: str, *groups: str) -> Path:
    """Return the Python of an environment that has this bpy, and the groups."""
    python = environment(f"blender-{version}", PYTHON_OF[version], [f"blender-{version}", *groups])
    trial = subprocess.run([python, "-c", "import bpy"], capture_output=True, text=True)
    if "cannot open shared object file" in trial.stderr:
        _install_libraries(trial.stderr.splitlines()[-1])
    return python


def environment(name: str, version: str | None, groups: list[str]) -> Path:
    known = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    wanted = {requirement for group in groups for requirement in known[group]}
    folder = ROOT / ".venv" / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    receipt = folder / "installed.txt"
    if not receipt.exists():
        base = find_python(version) if version else sys.executable
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        receipt.touch()
    installed = set(receipt.read_text().split())
    if not wanted <= installed:
        print(f"Installing {' '.join(sorted(wanted - installed))} in {folder}", flush=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *sorted(wanted)], check=True)
        receipt.write_text("\n".join(sorted(wanted | installed)))
    return python


def find_python(version: str) -> str:
    """Each bpy wheel needs one exact Python. If the machine has none, uv downloads it."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    candidates = [sys.executable, shutil.which(f"python{version}")]
    candidates += map(str, sorted(pyenv.glob(f"{version}.*/bin/python")))
    probe = "import ensurepip, sys; print('%d.%d' % sys.version_info[:2])"
    for candidate in filter(None, candidates):
        found = subprocess.run([candidate, "-c", probe], capture_output=True, text=True)
        if found.stdout.strip() == version:
            return candidate
    uv = [environment("uv", None, ["python-download"]), "-m", "uv", "python"]
    if subprocess.run([*uv, "install", "--no-bin", version]).returncode:
        sys.exit(
            f"This Blender needs Python {version}. Install it, or choose another with --blender."
        )
    return subprocess.check_output([*uv, "find", "--system", version], text=True).strip()


def _install_libraries(error: str) -> None:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(f"{error}\nOn Debian or Ubuntu: sudo apt-get install {DEBIAN_LIBRARIES}")
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    subprocess.run(["apt-get", "install", "-y", "-qq", *DEBIAN_LIBRARIES.split()], check=True)
