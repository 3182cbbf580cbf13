"""Print every figure, or those of the named sections, beside its target."""

import argparse
import platform
import sys
from importlib import import_module

SECTIONS = ("throughput", "interfaces", "replay", "growth", "startup", "load", "soak")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    sections = parser.parse_args().sections or SECTIONS
    if unknown := set(sections).difference(SECTIONS):
        parser.error(f"unknown section {unknown.pop()!r}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    missed = 0
    for section in sections:
        module = import_module(f"benchmarks.{section}")
        print(f"\n{section}: {module.__doc__.splitlines()[0]}" if module.__doc__ else section, flush=True)
        for figure in module.measure():
            print(f"  {figure}", flush=True)
            missed += not figure.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
