"""Runs code in a Blender of its own, with a clean user folder."""

import os
import subprocess
import sys
import textwrap


def run_python(code, folder, python=sys.executable, clean_exit=False, **variables):
    """Return what the code printed. Unless `clean_exit`, skip the exit in which bpy can crash."""
    code = textwrap.dedent(code)
    if not clean_exit:
        code += "\nimport os, sys; sys.stdout.flush(); os._exit(0)"
    environment = {
        **os.environ,
        "BLENDER_USER_RESOURCES": str(folder / "user"),
        "PWD": str(folder),
        **variables,
    }
    (folder / "user").mkdir(exist_ok=True)
    done = subprocess.run(
        [python, "-c", code],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout
