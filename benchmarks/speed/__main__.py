"""Run the blocks that are not cached yet, and write the tables into docs/speed.md."""

import argparse
import os
import platform
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from deepautoglioma.runtime import say, slots

from benchmarks.accuracy.page import write_generated
from benchmarks.speed import galaxy, growth, peers, workflows
from benchmarks.speed.inputs import FULL, Inputs
from benchmarks.speed.table import HEADER
from dev.layout import ROOT

PAGE = ROOT / "docs/speed.md"
TABLES = {
    f"From tables to scores: {FULL}, ten folds": {
        "workflows": workflows.command_line,
        "galaxy": galaxy.block,
        "python": workflows.in_python,
    },
    "Prediction": {"predict": workflows.predict},
    "More data, and more to do": {"scale": growth.scale},
    "The largest cohorts": {
        "patients": growth.many_patients,
        "epic": partial(growth.epic, kind="classification"),
        "epic-prognosis": partial(growth.epic, kind="prognosis"),
    },
    "Beside other tools": {"tcga": peers.tcga, "presets": peers.presets, "cox": peers.cox},
}
BLOCKS = {name: block for blocks in TABLES.values() for name, block in blocks.items()}
NEEDS = {"workflows": ["earlier"], "galaxy": ["earlier"], "tcga": ["data", "flexynesis"]}


def main() -> None:
    options = _parser().parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    work = options.work.resolve() / "small" if options.small else options.work.resolve()
    flexynesis = options.flexynesis and options.flexynesis.absolute()
    inputs = Inputs(work, options.small, options.epoch_share, options.data, flexynesis, options.earlier)
    (cache := work / "tables").mkdir(parents=True, exist_ok=True)
    wanted = [name for name in options.blocks if options.redo or not (cache / f"{name}.md").exists()]
    for name in wanted:
        for option in NEEDS.get(name, ()):
            if not getattr(options, option):
                raise SystemExit(f"The block {name} needs --{option}. Give it, or choose other --blocks.")
    for name in wanted:
        began, rows = time.monotonic(), []
        inputs.warm_up(ROOT)
        for row in BLOCKS[name](inputs):
            rows.append(row)
            say(row)
        (cache / f"{name}.md").write_text("\n".join(rows))
        say(f"The block {name} took {time.monotonic() - began:.0f} s.")
    if not options.small:
        write_generated(PAGE, "benchmarks/speed", "\n\n".join([_machine(), *_tables(cache)]))


def _tables(cache: Path) -> Iterator[str]:
    for title, blocks in TABLES.items():
        if rows := [file.read_text() for name in blocks if (file := cache / f"{name}.md").exists()]:
            yield "\n".join([f"### {title}", "", *HEADER, *rows])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add, usual = parser.add_argument, [name for name in BLOCKS if not name.startswith("epic")]
    add("--blocks", nargs="*", choices=BLOCKS, default=usual, help="default: all but those of EPIC")
    add("--redo", action="store_true", help="run the blocks even if they are cached")
    add("--work", type=Path, default=Path("build/speed"), help="where cohorts, runs and tables are kept")
    add("--earlier", type=Path, help="a checkout of the release to compare with")
    add("--data", type=Path, help="folder laid out as docs/accuracy.md says")
    add("--flexynesis", type=Path, help="the flexynesis program, in an environment of its own")
    add("--epoch-share", type=float, default=0.1, help="share of the first paper's epochs to run")
    add("--small", action="store_true", help="try the benchmark on tiny cohorts, and leave the page alone")
    return parser


def _machine() -> str:
    details = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in details if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    return (
        f"Measured on {slots()} cores ({names[0] if names else platform.machine()}) with {memory:.0f} GB "
        f"of memory and Python {platform.python_version()}."
    )


main()
