"""Links between promoter CpGs and their genes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from deepautoglioma.cohort import Cohort
from deepautoglioma.names import match_features
from deepautoglioma.runtime import in_threads
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.digests import fit_digest
from deepautoglioma.steps.pools import first_samples
from deepautoglioma.steps.profile_check import ProfileCheck
from deepautoglioma.steps.state import Digest, Inputs, Screen, State, Verdict

PROMOTER = ("TSS1500", "TSS200", "5'UTR", "1stExon")
SAMPLES_AT_ONCE = 32


def promoter_links(
    annotation: pd.DataFrame, cohort: Cohort, regions: Sequence[str] = PROMOTER
) -> dict[str, Any]:
    """Make the `links` of a Pair step from an annotation.

    Only feature names are read from the cohort, so the links hold in every fold.

    Parameters
    ----------
    annotation : DataFrame
        With the columns probe, gene and region.
    cohort : Cohort
    regions : sequence of str, default TSS1500, TSS200, 5'UTR and 1stExon
        The regions that count as promoter.
    """
    probes = cohort.omics["methylation"].features if "methylation" in cohort.omics else pd.Index([])
    cpg, genes = probes.get_indexer(annotation["probe"]), annotation["gene"]
    promoter = annotation["region"].isin(regions).to_numpy() & (cpg >= 0)
    elsewhere = (cpg >= 0) & ~np.isin(cpg, cpg[promoter])
    others = {f"other_{name}": part for name, part in _links(cpg[elsewhere], genes[elsewhere]).items()}
    return _links(cpg[promoter], genes[promoter]) | others | {"regions": list(regions)}


def _links(cpg: np.ndarray, names: pd.Series) -> dict[str, Any]:
    gene, genes = pd.factorize(names, sort=True)
    links = pd.DataFrame({"gene": gene, "cpg": cpg}, dtype=np.int32).drop_duplicates()
    gene, cpg = links.sort_values(["gene", "cpg"]).to_numpy().T
    return {"cpg": cpg, "gene": gene, "genes": pd.Index(genes)}


@dataclass(kw_only=True, eq=False)
class Pair(Step):
    """Pair each gene with its promoter CpGs, or with its own row where methylation is given per gene.

    Parameters
    ----------
    links : dict, optional
        From `promoter_links`: for each link, a methylation column ("cpg") and a position ("gene") among
        "genes". "other_cpg", "other_gene" and "other_genes" do the same for CpGs in no promoter, only so
        that reports can name their genes. Without links, the omics are paired by feature name.
    average : bool, default False
        Replace the CpGs by each gene's mean promoter methylation. This needs `links`.
    """

    role = "pair"
    before = ("encode", "classify")

    links: dict[str, Any] | None = field(default=None, repr=False)
    average: bool = False

    pairs_: np.ndarray | None = fitted()
    """Rows of (expression column, methylation column); None if there was nothing to pair by."""
    averaged_: dict[str, Any] | None = fitted()
    """If CpGs were averaged, the mean and spread of each gene's promoter methylation, a digest, and a
    ProfileCheck (as "likeness"). Without that check, the model cannot read methylation that comes by gene."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.pairs_ = self.averaged_ = None
        if "methylation" not in state.inputs:
            return self
        methylation = state.inputs["methylation"]
        links = self.links if self.links and len(self.links["cpg"]) else None
        if links and self.average:
            methylation, links = self._fit_averages(state, rng), None
        if "expression" in state.inputs:
            expression = state.inputs["expression"]
            if links:
                cpg, gene = links["cpg"], match_features(links["genes"], expression.features)[links["gene"]]
            else:
                gene = expression.features.get_indexer(methylation.features)
                cpg = np.arange(len(gene))
            if self.links is not None or (gene >= 0).any():
                usable = (gene >= 0) & expression.kept[gene] & methylation.kept[cpg]
                self.pairs_ = np.column_stack([gene, cpg])[usable].astype(np.int32)
        return self

    def transform(self, state: State) -> State:
        if self.averaged_ is None:
            return replace(state, pairs=self.pairs_)
        screens = {
            role: {name: self._by_gene(s) if name == "methylation" else s for name, s in by_omic.items()}
            for role, by_omic in state.screens.items()
        }
        inputs = state.inputs | {"methylation": self._averaged(state)}
        return replace(state, pairs=self.pairs_, inputs=inputs, screens=screens)

    def recognise(self, state: State) -> dict[str, list[Verdict]]:
        check = self._given_by_gene(state)
        return {"methylation": check.judge(state.inputs["methylation"])} if check else {}

    def digests(self, state: State) -> list[tuple[Digest, Inputs]]:
        if self.averaged_ and "digest" in self.averaged_ and self._given_by_gene(state):
            return [(self.averaged_["digest"], state.inputs["methylation"])]
        return []

    def promoter_means(self, methylation: Inputs) -> np.ndarray:
        """Average each gene's promoter CpGs.

        Deviations from the CpGs' training means are averaged, so that a missing CpG does not shift the
        result.

        Parameters
        ----------
        methylation : Inputs
            By CpG.

        Returns
        -------
        ndarray of shape (samples, genes)
            In the order of `links["genes"]`.
        """
        members = self._members(len(methylation.features))
        columns = np.flatnonzero(methylation.kept & (members.sum(0) > 0))
        members = members[:, columns]
        level = members @ methylation.mean[columns] / members.sum(1).clip(1)

        def average(rows: np.ndarray) -> np.ndarray:
            deviation = replace(methylation, rows=rows).take(columns) - methylation.mean[columns]
            deviation = np.ascontiguousarray(deviation.T)
            unknown = np.isnan(deviation)
            deviation[unknown] = 0
            with np.errstate(invalid="ignore"):
                return (members @ deviation / (members @ ~unknown)).T + level

        blocks = np.array_split(methylation.rows, len(methylation.rows) // SAMPLES_AT_ONCE + 1)
        return np.concatenate(list(in_threads(average, blocks)), dtype=np.float32)

    def _members(self, width: int) -> csr_array:
        assert self.links
        ones = np.ones(len(self.links["cpg"]), np.float32)
        return csr_array((ones, (self.links["gene"], self.links["cpg"])), (len(self.links["genes"]), width))

    def _fit_averages(self, state: State, rng: np.random.Generator) -> Inputs:
        cpgs = state.inputs["methylation"]
        means = self.promoter_means(cpgs)
        once = pd.DataFrame(means[first_samples(cpgs, state.patients)])
        self.averaged_ = {"mean": once.mean().to_numpy(), "spread": once.std().to_numpy()}
        genes = self._per_gene(cpgs, means)
        if genes.kept.any():
            self.averaged_["likeness"] = ProfileCheck.fit(genes, state.patients, rng)
            self.averaged_["digest"] = fit_digest(genes, state.patients, absolute=True)
        return genes

    def _averaged(self, state: State) -> Inputs:
        """New samples with none of the model's CpGs may have a value for each gene already, as CGGA's do."""
        assert self.links and self.averaged_
        cpgs = state.inputs["methylation"]
        if cpgs.columns is None or (cpgs.columns >= 0).any() or "likeness" not in self.averaged_:
            return self._per_gene(cpgs, self.promoter_means(cpgs))
        columns = match_features(self.links["genes"], state.cohort.omics["methylation"].features)
        return replace(self._per_gene(cpgs, cpgs.values), rows=cpgs.rows, columns=columns)

    def _given_by_gene(self, state: State) -> ProfileCheck | None:
        """The check for samples whose methylation came by gene, so that Prepare had no CpGs to check."""
        if self.averaged_ and state.inputs["methylation"].columns is not None:
            return self.averaged_["likeness"]
        return None

    def _per_gene(self, cpgs: Inputs, values: np.ndarray) -> Inputs:
        assert self.links and self.averaged_
        rows = np.where(cpgs.present, np.arange(len(cpgs.rows)), -1)
        mean, spread = self.averaged_["mean"], self.averaged_["spread"]
        return Inputs(np.ascontiguousarray(values), rows, self.links["genes"], spread > 1e-5, mean, spread)

    def _by_gene(self, screen: Screen) -> Screen:
        """A gene does as well as its best CpG."""
        members = self._members(len(screen.passed))
        genes_of = members.T.tocsr()
        rankings = [pd.unique(genes_of[best].indices) for best in screen.rankings]
        return Screen(members @ screen.passed > 0, rankings)
