"""Simulated cohorts, cross-validated by a learner that is quick enough to refit thousands of times.

The learner weighs each feature by its covariance with the outcome. Like the suite's own models, it makes
every patient's prediction lean on the outcomes of the other folds.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest


@dataclass
class Trial:
    """`signal` is the log hazard ratio of the first feature, and `clinical` that of `age`."""

    seed: int
    size: int = 120
    features: int = 20
    signal: float = 0.0
    clinical: float = 0.0
    folds: int = 10

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.x, self.age, self.time, self.event = self.draw(self.size)
        self.fold = np.argsort(np.argsort(self.event, kind="stable")) % self.folds
        self.ids = [f"P{number:04}" for number in range(self.size)]

    def draw(self, size):
        x, age = self.random.normal(size=(size, self.features)), self.random.normal(size=size)
        death = self.random.exponential(700 / np.exp(self.signal * x[:, 0] + self.clinical * age))
        lost = self.random.exponential(1000, size)
        return x, age, np.minimum(death, lost), (death < lost) * 1.0

    def weights(self, target, columns=slice(None)):
        """Features × folds, of unit length: each fold's model, learnt without its patients."""
        trained = self.fold[:, None] != np.arange(self.folds)
        weights = np.zeros((self.features, self.folds))
        weights[columns] = self.x[:, columns].T @ ((target - target.mean())[:, None] * trained)
        return weights / np.linalg.norm(weights, axis=0)

    def risk_weights(self, columns=slice(None)):
        return self.weights(self.event - self.time * self.event.sum() / self.time.sum(), columns)

    def rows(self, fold, **columns):
        place = {"model": "pipeline", "draw": 0, "split": "cv", "repeat": 1, "fold": fold}
        return pd.DataFrame({"sample": self.ids, "patient": self.ids, **place, **columns})

    def survival_records(self, columns=slice(None)):
        risk = (self.x @ self.risk_weights(columns))[np.arange(self.size), self.fold]
        subtypes = {"subtype": np.where(risk > 0, "S2", "S1"), "rank": 1.0 + (risk > 0)}
        return self.rows(self.fold, time=self.time, event=self.event, risk=risk, **subtypes)


@pytest.fixture(scope="session")
def trials():
    return lambda count, **settings: (Trial(seed, **settings) for seed in range(count))
