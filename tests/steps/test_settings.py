"""No setting is ignored in silence."""

import numpy as np
import pytest
from deepautoglioma import Classify, Cluster, Differential, Encode, InputError, Model, Prepare, Risk, Survival
from deepautoglioma.presets import SETTINGS
from deepautoglioma.read_by import unread
from deepautoglioma.steps.chain import STEPS
from deepautoglioma.steps.heads import HEADS
from deepautoglioma.steps.settings import options_of
from deepautoglioma.store.model_migration import from_format_1


@pytest.mark.parametrize(
    ("step", "name", "value"),
    [
        (Classify, "method", "xgboost"),
        (Classify, "threshold", 80),
        (Classify, "epochs", 2.5),
        (Classify, "shortcut", "no"),
        (Prepare, "scaling", "zscore"),
        (Prepare, "omics", 3),
        (Prepare, "max_missing", float("nan")),
        (Differential, "fdr", "0.05"),
        (Survival, "alpha", -1),
        (Encode, "activation", "gelu"),
        (Encode, "latent", True),
        (Cluster, "adjust_for", "age"),
        (Risk, "source", "genes"),
        (Risk, "times", (1, -3)),
    ],
)
def test_an_impossible_value_is_refused(step, name, value):
    with pytest.raises(InputError, match=f"{name} cannot be"):
        step(**{name: value})
    with pytest.raises(InputError, match=f"{name} cannot be"):
        Model([step()]).edit(step.role, **{name: value})


@pytest.mark.parametrize(
    ("step", "method", "unread"),
    [
        (Classify, {"method": "ridge"}, {"filters": 8}),
        (Classify, {"method": "ann"}, {"kernel_size": 5}),
        (Classify, {"method": "forest"}, {"top_features": 5}),
        (Classify, {}, {"limit_to": ["EGFR"]}),
        (Encode, {"method": "pca"}, {"epochs": 5}),
        (Encode, {"selection": "all"}, {"budget": 5}),
        (Differential, {}, {"z": 2}),
        (Cluster, {"k": 3}, {"max_k": 4}),
        (Risk, {}, {"budget": 10}),
    ],
)
def test_a_setting_that_the_method_does_not_read_is_refused(step, method, unread):
    with pytest.raises(InputError, match=f"does not read {next(iter(unread))}"):
        step(**method, **unread)
    with pytest.raises(InputError, match="does not read"):
        step(**method).check_changes(**unread)


@pytest.mark.parametrize("preset", SETTINGS)
@pytest.mark.parametrize("role", ["encode", "classify"])
def test_every_preset_goes_with_every_method(preset, role):
    model = Model.start(preset)
    model.steps.append(model.step_from_preset(role, epochs=3))
    for method in options_of(role)["method"].choices:
        assert model.step_from_preset(role, method=method).method == method
        assert model.edit(role, method=method).recipe().get(role).method == method


def test_every_plain_setting_has_a_declared_range():
    for role, step in STEPS.items():
        assert step().get_params().keys() - options_of(role).keys() <= {"links", "reference"}


def test_an_old_model_with_unchecked_settings_opens_as_what_it_was():
    settings = Classify().get_params() | {"method": "xgboost", "threshold": 1.5, "filters": 8}
    from_format_1("classify", settings, learnt := {"classes_": ["a", "b"]})
    step = Classify(**settings)
    assert (step.method, step.threshold) == ("ridge", 1)
    np.testing.assert_array_equal(learnt["contrasts_"], np.eye(2))


def test_every_head_is_offered_with_the_settings_that_it_reads():
    assert set(options_of("classify")["method"].choices) == set(HEADS)
    for method, head in HEADS.items():
        ignored = unread("classify", {"method": method})
        assert ("budget" in ignored) == head.on_latent
        assert ("epochs" not in ignored) == head.network
        assert ("top_features" not in ignored) == head.top_by_anova
