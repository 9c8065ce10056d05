"""Builds, tests and measures Catenary. Each command installs what it needs under .venv/."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE, STDOUT

from environments import PYTHON_OF, ROOT, default_blender, environment, with_blender

COMMANDS = """
build               build dist/catenary-VERSION.zip
demo [EXAMPLE]      build the zip, install it, and save an example's .blend and .png in build/
test [PYTEST ARGS]  run the tests on every supported Blender, or on the one given with --blender
lint                run ruff and pyright
benchmark [NAME]    run one of benchmarks/, or all
soak [RUNS]         render 200 frames in a real window while the view turns, 10 times by default
"""


def call(*command: str | Path, **variables: str) -> int:
    return subprocess.run(command, cwd=ROOT, env={**os.environ, **variables}).returncode


def run_scripts(python: Path, folder: str, names: list[str]) -> int:
    known = {
        script.stem: script
        for script in sorted((ROOT / folder).glob("*.py"))
        if "__main__" in script.read_text()
    }
    if unknown := set(names) - set(known):
        sys.exit(f"No {', '.join(unknown)} in {folder}/. There are: {', '.join(known)}")
    return max(call(python, "tools/extension.py", known[name]) for name in names or known)


def test(versions: list[str], arguments: list[str]) -> int:
    """Run the newest Blender in view, and the others one after another beside it."""
    pytests = {each: [with_blender(each, "test"), "-m", "pytest", "-q"] for each in versions}
    *older, newest = versions

    def run_unseen(version: str) -> subprocess.CompletedProcess[str]:
        command = [*pytests[version], "-m", "not once", *arguments]
        return subprocess.run(command, cwd=ROOT, stdout=PIPE, stderr=STDOUT, text=True)

    with ThreadPoolExecutor(1) as beside:
        runs = beside.map(run_unseen, older)
        print(f"\nBlender {newest}", flush=True)
        failed = [newest] if call(*pytests[newest], *arguments) else []
        for version, run in zip(older, runs, strict=True):
            print(f"\nBlender {version}\n{run.stdout}", end="", flush=True)
            if run.returncode not in (0, 5):  # 5: all that was asked for runs only once.
                failed.append(version)
    print(f"\nFailed on Blender {', '.join(failed)}" if failed else "\nAll passed")
    return len(failed)


def lint() -> int:
    python = environment("lint", "3.13", ["lint"])
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["pyright", "--pythonpath", python])
    return max(call(python, "-m", *check) for check in checks)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=COMMANDS, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["build", "demo", "test", "lint", "benchmark", "soak"])
    parser.add_argument("--blender", choices=list(PYTHON_OF))
    options, rest = parser.parse_known_args()
    version = options.blender or default_blender()
    match options.command:
        case "build":
            return call(with_blender(version), "tools/extension.py")
        case "demo":
            return run_scripts(with_blender(version), "examples", rest or ["first_cables"])
        case "test":
            return test([options.blender] if options.blender else list(PYTHON_OF), rest)
        case "benchmark":
            return run_scripts(with_blender(version, "benchmark"), "benchmarks", rest)
        case "soak":
            soak = ["-m", "pytest", "-v", "tests/window", "-k", "threaded_render"]
            return call(with_blender(version, "test"), *soak, SOAK_RUNS=(rest or ["10"])[0])
    return lint()


if __name__ == "__main__":
    sys.exit(main())
