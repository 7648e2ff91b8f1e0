"""Time the Cox screen beside R's coxph.fit, on simulated data. Needs Rscript with survival.

Usage: python benchmarks/cox.py
"""

import subprocess
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from deepautoglioma import cox_screen
from deepautoglioma.runtime import slots

PATIENTS = 563
FEATURES = {"ours": 100_000, "R": 3_000}


def measure() -> list[dict]:
    """A row for each tool: its best wall time of three, after any compilation."""
    matrix, outcome = _simulate()
    ours = cox_screen(matrix, outcome.time, outcome.event)[["coef", "se"]].to_numpy()
    seconds = min(timeit.repeat(lambda: cox_screen(matrix, outcome.time, outcome.event), number=1, repeat=3))
    runs = {
        "deepautoglioma": (slots(), seconds, ours),
        "R coxph.fit": (1, *_run_r(matrix[:, : FEATURES["R"]], outcome)),
    }
    return [
        {
            "tool": tool,
            "threads": threads,
            "features": len(found),
            "microseconds_per_feature": 1e6 * taken / len(found),
            "times_ours": taken / len(found) / (seconds / len(ours)),
            "largest_relative_gap": float(np.abs(found / ours[: len(found)] - 1).max()),
        }
        for tool, (threads, taken, found) in runs.items()
    ]


def _simulate() -> tuple[np.ndarray, pd.DataFrame]:
    """Times in whole days, so some tie; features from unrelated to strongly prognostic."""
    random = np.random.default_rng(0)
    risk = random.standard_normal(PATIENTS, dtype=np.float32)
    matrix = random.standard_normal((PATIENTS, FEATURES["ours"]), dtype=np.float32)
    matrix += np.outer(risk, 0.3 * random.standard_normal(FEATURES["ours"], dtype=np.float32))
    death, censoring = random.exponential(1500 * np.exp(-risk)), random.exponential(900, PATIENTS)
    return matrix, pd.DataFrame(
        {"time": np.ceil(np.minimum(death, censoring)), "event": 1 * (death < censoring)}
    )


def _run_r(matrix: np.ndarray, outcome: pd.DataFrame) -> tuple[float, np.ndarray]:
    with TemporaryDirectory() as folder:
        table = Path(folder) / "data.tsv"
        outcome.join(pd.DataFrame(matrix, dtype=float)).to_csv(table, sep="\t", index=False)
        printed = subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), table], text=True)
    numbers = np.array(printed.split(), dtype=float)
    return numbers[0], numbers[1:].reshape(-1, 2)


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False, float_format="{:.3g}".format))
