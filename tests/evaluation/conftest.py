import pytest
from deepautoglioma.model import Model

CHAINS = {
    "classification": ("prepare", "differential", "survival", "encode", "classify"),
    "prognosis": ("prepare", "encode", "survival", "cluster", "risk", "classify"),
}


@pytest.fixture(scope="session")
def fit():
    """Fit a task's chain on a cohort. Unless networks are asked for, PCA and a linear classifier stand in."""

    def fit(task, cohort, networks=False, **settings):
        if not networks:
            settings = {"encode": {"method": "pca", "latent": 8}, "classify": {"method": "ridge"}} | settings
        model = Model.start(seed=3)
        for role in CHAINS[task]:
            model.steps.append(model.step_from_preset(role, **settings.get(role, {})))
        return model.fit(cohort)

    return fit


@pytest.fixture(scope="session")
def models(fit, cohort):
    return {task: fit(task, cohort) for task in CHAINS}
