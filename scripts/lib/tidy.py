"""Runs clang-tidy on the translation units that use the given files.

A unit that passed leaves a stamp named after all that it reads, and is skipped until that changes.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFIG = ROOT / ".clang-tidy"
TIDY = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", "--extra-arg=-Wno-error"]
ANALYSER = "--checks=clang-analyzer-core.*,clang-analyzer-cplusplus.*,clang-analyzer-deadcode.*"


@dataclass
class Unit:
    source: Path
    flags: list[str]
    inputs: list[Path]

    def command(self) -> list[str]:
        """Following paths through Kokkos and Catch2 takes long and finds nothing of ours."""
        heavy = any(
            path.name == "Kokkos_Core.hpp" or "catch2" in path.parts for path in self.inputs
        )
        return TIDY if heavy else [*TIDY, ANALYSER]

    def fingerprint(self) -> str:
        """The same in any checkout of the same code."""
        flags = [flag.replace(str(ROOT), "") for flag in self.command() + self.flags]
        contents = [digest(path) for path in [CONFIG, *self.inputs]]
        return hashlib.sha256(repr([tidy_version(), flags, contents]).encode()).hexdigest()


@cache
def tidy_version() -> str:
    return subprocess.check_output(["clang-tidy", "--version"], text=True).splitlines()[0]


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).hexdigest()


def read_unit(entry: dict[str, str]) -> Unit:
    """Asks the compiler what an entry of compile_commands.json includes."""
    command = shlex.split(entry["command"])
    flags = [flag for flag in command[: command.index("-o")] if flag != "-Werror"]
    rule = subprocess.check_output(
        [*flags, "-M", "-MT", "unit", entry["file"]], cwd=entry["directory"], text=True
    )
    names = shlex.split(rule.replace("\\\n", " "))[1:]
    return Unit(Path(entry["file"]), flags, [Path(entry["directory"], n).resolve() for n in names])


def passes(unit: Unit, build: Path, stamps: Path) -> bool:
    stamp = stamps / unit.fingerprint()
    if stamp.exists():
        return True
    command = [*unit.command(), "-p", str(build), str(unit.source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(os.path.relpath(unit.source), result.stdout, sep="\n", end="", flush=True)
    if result.returncode != 0:
        print(result.stderr, end="", file=sys.stderr)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="holds compile_commands.json")
    parser.add_argument("stamps", type=Path, help="remembers the units that passed")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    options.stamps.mkdir(parents=True, exist_ok=True)
    files = {path.resolve() for path in options.files}
    entries = json.loads((options.build / "compile_commands.json").read_text())

    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))) as pool:
        units = [unit for unit in pool.map(read_unit, entries) if files.intersection(unit.inputs)]
        # The largest go first, so that no core is left waiting for one at the end.
        units.sort(key=lambda unit: -len(unit.inputs))
        results = list(pool.map(lambda unit: passes(unit, options.build, options.stamps), units))

    unused = files.difference(*(unit.inputs for unit in units))
    for path in sorted(unused):
        print(f"{os.path.relpath(path)}: error: no translation unit uses this file")
    print(f"{sum(results)} of {len(units)} translation units are clean")
    return 0 if all(results) and not unused else 1


if __name__ == "__main__":
    sys.exit(main())
