"""Write a simulated cohort, controls, new patients with the same disease, and the truth behind them.

Or write one sample for a ready model.
"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import polars as pl

from deepautoglioma.commands.delivery import SIMULATE
from deepautoglioma.errors import InputError
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.runtime import say
from deepautoglioma.simulate import Simulation, simulate
from deepautoglioma.simulate.patients import CONTROL_PREFIXES, CONTROLS
from deepautoglioma.stages.example_sample import example_sample
from deepautoglioma.store.model_file import load_model

HEADINGS = {EXPRESSION: "gene", METHYLATION: "probe"}


def run(options: Namespace, out: Path) -> None:
    if options.like:
        _write_example(options, out)
    else:
        _write_cohort(options, out)


def _write_example(options: Namespace, out: Path) -> None:
    for option in SIMULATE.options:
        if option.name not in ("like", "seed") and getattr(options, option.name) != option.default:
            raise InputError(
                f"{option_label('like')} writes one sample with the model’s own features, so "
                f"{option_label(option.name)} would have no effect. Leave one of them out."
            )
    subtype, omics = example_sample(load_model(options.like), options.seed)
    for omic, values in omics.items():
        write_tsv(values.rename_axis(HEADINGS[omic]).reset_index(), out / f"{omic}.tsv")
    say(f"Simulated one sample of the subtype {subtype}, from the summaries in {options.like}.")


def _write_cohort(options: Namespace, out: Path) -> None:
    sizes = (options.patients, options.genes, options.cpgs, options.subtypes)
    simulation = simulate(*sizes, options.seed, more_omics=options.more_omics or ())
    new = simulation.new_patients(options.new_patients)
    write_patients(simulation, out)
    write_patients(new, out, prefix="new-")
    for kind in CONTROL_PREFIXES:
        controls = replace(simulation, more_omics=()).new_patients(CONTROLS, tissue=kind, draw=0)
        _write_omics(controls, out, f"{kind}-")
    write_tsv(simulation.annotation, out / "annotation.tsv")
    write_tsv(simulation.truth, out / "truth.tsv")
    lines = ("\t".join([name, "simulated", *genes]) + "\n" for name, genes in simulation.gene_sets.items())
    (out / "gene-sets.gmt").write_text("".join(lines), encoding="utf-8")
    say(f"Simulated {simulation.patients} patients for training and {new.patients} new ones.")


def write_patients(simulation: Simulation, folder: Path, prefix: str = "") -> None:
    """Write a simulation's clinical.tsv and a file for each omic, such as expression.tsv.

    Parameters
    ----------
    simulation : Simulation
    folder : Path
        An existing folder.
    prefix : str, default ""
        Put before each file's name.
    """
    write_tsv(simulation.clinical, folder / f"{prefix}clinical.tsv")
    _write_omics(simulation, folder, prefix)


def _write_omics(simulation: Simulation, folder: Path, prefix: str) -> None:
    for omic in simulation.omics:
        heading = HEADINGS.get(omic, "feature")
        with (folder / f"{prefix}{omic}.tsv").open("wb") as file:
            for block in simulation.blocks(omic):
                table = pl.DataFrame(block.to_numpy(), list(block.columns), orient="row", nan_to_null=True)
                table.insert_column(0, pl.Series(heading, block.index.tolist()))
                table.write_csv(file, separator="\t", null_value="NA", include_header=file.tell() == 0)
