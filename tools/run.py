"""Builds, tests and measures Catenary. Each command installs what it needs under .venv/."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from environments import ROOT, blenders, default_blender, environment, with_blender

COMMANDS = """
build               build dist/catenary-VERSION.zip
demo [EXAMPLE]      build the zip, install it, and save an example's .blend and .png in build/
test [PYTEST ARGS]  the quick tests on one Blender, or with --all, all tests on every Blender
lint                run ruff and pyright
benchmark [NAME]    run one of benchmarks/, or all
soak [RUNS]         render 200 frames in a real window while the view turns, 10 times by default
"""
NO_TESTS = 5  # The status of pytest when it has found none.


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


def pytest(version: str, marks: str, arguments: list[str], **variables: str) -> int:
    """Run the tests with some marks on one Blender, on all cores."""
    print(f"\nBlender {version}", flush=True)
    command = ["-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal", "-m", marks, *arguments]
    # Each process has a core, so numpy's own threads would only be in the way.
    status = call(with_blender(version, "test"), *command, OPENBLAS_NUM_THREADS="1", **variables)
    return 0 if status == NO_TESTS and arguments else status


def test_all(versions: list[str], arguments: list[str]) -> int:
    """Run every test on the newest Blender, and on the others those that depend on the version."""
    pythons = os.pathsep.join(str(with_blender(each, "test")) for each in versions)
    marks = dict.fromkeys(versions, "not once") | {versions[0]: "not once or (solver and not slow)"}
    marks[versions[-1]] = ""
    failed = [v for v in versions[::-1] if pytest(v, marks[v], arguments, BPY_PYTHONS=pythons)]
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
    parser.add_argument("--blender", choices=blenders())
    parser.add_argument("--all", action="store_true", help="with test: the slow tests too")
    options, rest = parser.parse_known_args()
    if options.command == "lint":
        return lint()
    version = options.blender or default_blender()
    match options.command:
        case "build":
            return call(with_blender(version), "tools/extension.py")
        case "demo":
            return run_scripts(with_blender(version), "examples", rest or ["first_cables"])
        case "test" if options.all:
            return test_all([version] if options.blender else blenders(), rest)
        case "test":
            return pytest(version, "not slow", rest)
        case "benchmark":
            return run_scripts(with_blender(version, "benchmark"), "benchmarks", rest)
        case _:
            soak = ["-m", "pytest", "-v", "tests/window", "-k", "threaded_render"]
            return call(with_blender(version, "test"), *soak, SOAK_RUNS=(rest or ["10"])[0])


if __name__ == "__main__":
    sys.exit(main())
