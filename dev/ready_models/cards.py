"""What each ready model says of itself, in its file and so in reports, and the same as Markdown."""

from statistics import mean

from deepautoglioma.card import Card
from deepautoglioma.model import Model
from deepautoglioma.names import joined

from benchmarks.accuracy.page import markdown_table
from dev.ready_models.scoring import (
    ANAPLASTIC,
    BETAS,
    CLINICAL,
    GLEIZE,
    NOT_GLIOMA,
    RNA_SEQ,
    TCGA,
    UCSF,
    WITH_SURVIVAL,
    Row,
)
from dev.ready_models.training import WHO_2021

PURPOSE = {
    "classification": (
        "The type of an adult’s diffuse glioma, for research only. It infers IDH and 1p/19q status, and "
        "tests neither. Most IDH-wildtype tumours are glioblastomas, but it does not grade."
    ),
    "prognosis": (
        "The risk of death of an adult with a diffuse glioma, for research only. Subtype S1 has the lowest "
        "risk. Grade is by histology alone, as it was before WHO 2021."
    ),
}
DATA = (
    "The Cancer Genome Atlas, open-access tier (Ceccarelli et al. 2016; Liu et al. 2018), through PORPOISE "
    "(GPL-3, academic use), pan_cancer (MIT) and TCGAbiolinksGUI.data (GPL-3). CpGs’ genes are from "
    "Illumina’s manifest, through ABC.RAP (GPL-3). The checks also use cohorts "
    "from GlioVis (AGPL-3, CC BY-NC), GliomaAtlas3D, Oncoscape, methylclock (MIT) and RTCGA (GPL-2). Treat "
    "the model as for non-commercial use."
)
DECLINES = (
    "Normal brain, samples with under 25% tumour (on expression arrays, only those that look normal), "
    "embryonal tumours, ependymomas and pilocytic astrocytomas (in expression only), other tissue, and omics "
    "that disagree. A tumour of a kind that it has no controls for often gets a call."
)
NEVER_TRIED = (
    "Children’s cohorts, real EPIC arrays, betas of gliomas from outside TCGA, paraffin-embedded "
    "tissue, cell lines and single cells."
)
CHOSEN = {
    "classification": "The checks and the default settings were developed with these cohorts in view.",
    "prognosis": "The penalty and the checks were chosen with these cohorts in view.",
}


def with_card(model: Model, rows: list[Row]) -> Card:
    """The model's own card, with its description and its held-out scores."""
    scores = _risk_scores(rows) if model.get("risk") else _class_scores(rows)
    about = {
        "Purpose": PURPOSE[model.task],
        "Data": DATA,
        "Features": _features(model),
        "Held-out scores": f"{scores} {CHOSEN[model.task]}",
        "Declines": DECLINES,
        "Never tried on": NEVER_TRIED,
    }
    return model.card | {"about": about, "held_out": rows}


def markdown(name: str, card: Card) -> str:
    """A card as a section of the docs."""
    about = "\n".join(f"- **{topic}.** {text}" for topic, text in card["about"].items())
    gliomas = [row for row in card["held_out"] if row["cohort"] not in NOT_GLIOMA.values()]
    others = [
        [_samples(row), row["samples"], row["recognised"], row["called"]]
        for row in card["held_out"]
        if row not in gliomas
    ]
    return "\n\n".join(
        [
            f"## {name}",
            f"Trained on {card['population']['patients']:,} patients.",
            about,
            _class_table(gliomas) if "calls" in gliomas[0] else _risk_table(gliomas),
            markdown_table(["Not diffuse gliomas, on arrays", "n", "Wrongly recognised", "Called"], others),
        ]
    )


def _features(model: Model) -> str:
    columns = model.get("encode").panel_.columns
    clinical = ", and age and grade if they are given" if model.get("risk") else ""
    return (
        f"{len(columns['expression']):,} genes, from RNA-seq or arrays; {len(columns['methylation']):,} "
        f"CpGs, as betas from 27K, 450K or EPIC arrays{clinical}. One omic is enough."
    )


def _find(rows: list[Row], cohort: str, platform: str = "") -> Row:
    return next(row for row in rows if row["cohort"] == cohort and platform in ("", row["platform"]))


def _class_scores(rows: list[Row]) -> str:
    def scores(row: Row) -> str:
        return f"{row['called']} of {row['samples']} called and {row['right']} right"

    nutt = next(row for row in rows if (row["cohort"], row["kind"]) == ("Nutt", ANAPLASTIC))
    return (
        f"RNA-seq, {scores(_find(rows, TCGA, RNA_SEQ))}; betas, {scores(_find(rows, TCGA, BETAS))} (TCGA, "
        f"cross-validated). Another lab’s RNA-seq, {scores(_find(rows, UCSF))} (regions of 8 tumours). "
        f"Arrays, {scores(_find(rows, GLEIZE))} (all oligodendrogliomas). Trust older arrays less: on one, "
        f"{nutt['calls'][WHO_2021['IDHwt']]} of {nutt['samples']} oligodendrogliomas by histology were "
        "called IDH-wildtype."
    )


def _risk_scores(rows: list[Row]) -> str:
    def scores(row: Row) -> str:
        return f"{row['c_index'][0]:.2f}, or {row['c_index_with_age_and_grade'][0]:.2f} with age and grade"

    alone, with_age = _mean_on_arrays(rows)
    return (
        f"C-index on RNA-seq {scores(_find(rows, TCGA, RNA_SEQ))}; on betas "
        f"{scores(_find(rows, TCGA, BETAS))} (TCGA, all grades, cross-validated). On three array cohorts of "
        f"high-grade gliomas {alone:.2f}, or {with_age:.2f} with age. Expression that is unlike TCGA’s "
        "gets a rank, and no "
        "chance of survival."
    )


def _mean_on_arrays(rows: list[Row]) -> tuple[float, float]:
    """The mean C-index, without age and with it. A cohort without ages counts in both."""
    arrays = [_find(rows, name) for name in WITH_SURVIVAL]
    with_age = (row.get("c_index_with_age", row["c_index"]) for row in arrays)
    return mean(row["c_index"][0] for row in arrays), mean(score[0] for score in with_age)


def _samples(row: Row) -> str:
    return f"{row['cohort']}: {row['kind']}" if row["kind"] else row["cohort"]


def _class_table(rows: list[Row]) -> str:
    classes = (name.partition(",")[0] for name in WHO_2021.values())
    header = ["Samples", "Platform", "n", "Called", *classes, "Calls right", "Their mean probability"]
    cells = [
        [_samples(row), row["platform"], row["samples"], f"{row['called'] / row['samples']:.1%}"]
        + list(row["calls"].values())
        + (
            [f"{row['right'] / row['called']:.1%}", f"{row['mean_probability']:.3f}"]
            if "right" in row
            else []
        )
        for row in rows
    ]
    return markdown_table(header, cells)


def _risk_table(rows: list[Row]) -> str:
    header = ["Samples", "Platform", "n", "Given a risk", "C-index (95% interval)", "With age"]
    cells = [
        [_samples(row), row["platform"], row["samples"], row["recognised"]]
        + ["{:.3f} ({:.3f} to {:.3f})".format(*row[score]) if score in row else "" for score in CLINICAL]
        for row in rows
    ]
    means = [f"mean of {joined(WITH_SURVIVAL)}", "", "", "", *map("{:.3f}".format, _mean_on_arrays(rows))]
    return markdown_table([*header, "With age and grade"], [*cells, means])
