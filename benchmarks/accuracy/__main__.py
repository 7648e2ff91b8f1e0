"""Run whatever the cache lacks, and write the tables into docs/accuracy.md."""

import argparse
import shutil
from pathlib import Path

from deepautoglioma.runtime import limit_threads

limit_threads()

from benchmarks.accuracy import peer, tables  # noqa: E402
from benchmarks.accuracy.bench import MODELS, PANEL_TASKS, TASKS, Bench  # noqa: E402
from benchmarks.accuracy.blocks import BLOCKS  # noqa: E402
from benchmarks.accuracy.page import write_generated  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="folder laid out as docs/accuracy.md says")
    add("--cache", type=Path, default=Path("build/accuracy"), help="where runs are kept")
    add("--flexynesis", type=Path, help="the flexynesis program, in an environment of its own")
    add(
        "--blocks", nargs="*", choices=BLOCKS, default=list(BLOCKS), help="name none to only write the tables"
    )
    add("--tasks", nargs="+", choices=TASKS, default=TASKS)
    add(
        "--redo",
        action="store_true",
        help="first forget these blocks of these tasks, and their fitted models",
    )
    add("--seed", type=int, default=2027)
    add("--folds", type=int, default=10)
    add("--repeats", type=int, default=3)
    add("--page", type=Path, default=Path(__file__).parents[2] / "docs/accuracy.md")
    options = parser.parse_args()
    bench = Bench(options.data, options.cache, options.seed, options.folds, options.repeats)
    work = [(block, task) for block in options.blocks for task in BLOCKS[block][1] if task in options.tasks]
    for block, task in work if options.redo else ():
        shutil.rmtree(bench.folder(block, task), ignore_errors=True)
        if block != "presets":
            shutil.rmtree(bench.folder(MODELS, task), ignore_errors=True)
    for block, task in work:
        if not (out := bench.folder(block, task)).exists():
            unfinished = out.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            BLOCKS[block][0](bench, task, unfinished)
            unfinished.rename(out)
    if options.flexynesis:
        peer.run_missing(
            options.flexynesis.absolute(), bench, [task for task in PANEL_TASKS if task in options.tasks]
        )
    write_generated(options.page, "benchmarks/accuracy", tables.markdown(bench))


main()
