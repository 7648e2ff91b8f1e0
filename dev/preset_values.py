"""Print, as JSON, the sentence that ends each custom setting's help. Runs in the product's environment."""

import json
from dataclasses import fields

from deepautoglioma.commands import STAGES
from deepautoglioma.evaluation.design import Design
from deepautoglioma.presets import PROTOCOLS, SETTINGS, settings_for
from deepautoglioma.steps.chain import STEPS


def preset_values(stage: str, preset: str) -> dict[str, object]:
    """A stage's settings under a preset. Those of classify are the CNN's."""
    if stage == "evaluate":
        return {"protocol": PROTOCOLS[preset], "folds": Design.folds, "repeats": Design.repeats}
    defaults = {field.name: field.default for field in fields(STEPS[stage])}
    return defaults | settings_for(preset, stage, "cnn" if stage == "classify" else "")


def sentence(by_preset: dict[str, object]) -> str:
    words = {preset: _word(value) for preset, value in by_preset.items()}
    others = [f"{preset} {word}" for preset, word in words.items() if word != words["default"]]
    return f"If empty: {words['default']}" + (f" ({', '.join(others)})." if others else ".")


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


def sentences(stage: str) -> dict[str, str]:
    values = {preset: preset_values(stage, preset) for preset in SETTINGS}
    return {
        option.name: sentence({preset: values[preset][option.name] for preset in SETTINGS})
        for option in STAGES[stage].options
        if isinstance(values["default"].get(option.name), str | int | float)
    }


if __name__ == "__main__":
    print(json.dumps({stage: sentences(stage) for stage in STAGES if stage in (*STEPS, "evaluate")}))
