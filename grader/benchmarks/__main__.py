"""Every benchmark, each beside its peer: python grader/benchmarks [NAME...]"""

import compileall
import platform
import sys
from importlib import import_module

import mrdojo
from mrdojo.engine.runners.launch import cores

BENCHMARKS = {
    "run": "running:measure",
    "growth": "running:measure_growth",
    "small-files": "small_files:measure",
    "streaming": "streaming:measure",
    "check": "checking:measure",
    "start-up": "checking:measure_start_up",
    "repeat": "steadiness:measure_repeats",
    "seeds": "steadiness:measure_seeds",
    "detection": "detection:measure",
    "audit": "auditing:measure_galleries",
    "audit-time": "auditing:measure_times",
    "cost": "forecasts:measure_times",
    "forecast": "forecasts:measure",
    "grade": "grading:measure",
    "class": "grading:measure_large_class",
    "copying": "copying:measure",
    "finder": "finder:measure",
    "phrases": "phrases:measure",
    "dialect-run": "dialects:measure_run",
    "dialect-check": "dialects:measure_check",
    "rdd-chains": "dialects:measure_chains",
    "spark": "on_spark:sound_jobs",
    "spark-mistakes": "on_spark:robust_mistakes",
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {min(unknown)!r}; choose from {', '.join(BENCHMARKS)}")
    compileall.compile_dir(mrdojo.__path__[0], quiet=1)  # as pip has done for the peers
    machine = f"{platform.system()} {platform.machine()}, {cores()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for name in names or BENCHMARKS:
        module, _, function = BENCHMARKS[name].partition(":")
        print(f"\n{name}")
        for row in getattr(import_module(module), function)():
            print(f"  {row['what']:<72} {row['value']} {row['unit']}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
