"""`boardbench models convert`: a user's Keras model in the form that each back end needs."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from models_calibration import holds_pixels, is_image_shape, read_calibration
from models_errors import BadInputError, gist, quietly, say
from models_output import output_in

FEW_EXAMPLES = 100


def load_model(path: Path) -> Any:
    import keras

    try:
        with quietly():
            model = keras.saving.load_model(path, compile=False)
            # A subclassed model has no such attribute.
            assert model.inputs
    except Exception as error:
        raise BadInputError(
            f"cannot load {path} ({gist(error)}); give a Sequential or functional model of "
            'Keras\'s own layers, saved with model.save("NAME.keras")'
        ) from error
    return model


def shape_of(tensor: Any, size: str) -> tuple[int, ...]:
    """Without the batch."""
    if "float" not in str(tensor.dtype):
        raise BadInputError(f"the input {tensor.name} is {tensor.dtype}; it must be a float")
    shape = list(tensor.shape[1:])
    if size and len(shape) == 3 and None in shape[:2]:
        shape[:2] = map(int, size.split("x"))
    if None in shape:
        raise BadInputError(
            f"the input {tensor.name} has the shape {tuple(shape)}, and an Edge TPU needs fixed "
            "sizes; give an image's as --size 224x224, or fix them in the model"
        )
    return tuple(shape)


def check_options(options: Mapping[str, str]) -> None:
    """Before TensorFlow takes its time to start."""
    for key in ("model", "calibration", "input", "labels"):
        if options[key] and not os.path.exists(options[key]):
            raise BadInputError(f"cannot read the {key} {options[key]}: it does not exist")
    if options["size"] and not re.fullmatch(r"[1-9]\d{0,3}x[1-9]\d{0,3}", options["size"]):
        raise BadInputError("--size needs a height and a width, such as 224x224")


def calibration_for(shapes: Mapping[str, tuple[int, ...]], options: Mapping[str, str]) -> list[Any]:
    source = Path(options["calibration"])
    calibration = []
    for name, shape in shapes.items():
        named = source / f"{name}.npy"
        if len(shapes) > 1 and not named.exists():
            raise BadInputError(
                "for a model with several inputs, --calibration is a folder with "
                + ", ".join(f"{name}.npy" for name in shapes)
            )
        path = named if named.exists() else source
        calibration.append(
            read_calibration(path, shape, options["normalize"], int(options["count"]))
        )
    counts = {len(values) for values in calibration}
    if len(counts) > 1:
        raise BadInputError(f"the files in {source} hold different numbers of examples")
    if min(counts) < FEW_EXAMPLES:
        say(f"Calibrating on only {min(counts)}; with under {FEW_EXAMPLES}, int8 may lose accuracy")
    return calibration


def suite_keys(stem: str, folder: Path, options: Mapping[str, str]) -> dict[str, object]:
    def from_suite(path: str) -> str:
        return os.path.relpath(Path(path).resolve(), folder.resolve())

    inputs = options["input"] or options["calibration"]
    keys: dict[str, object] = {"task": stem, "input": from_suite(inputs)}
    if holds_pixels(Path(inputs)):
        keys["normalize"] = options["normalize"]
    if options["labels"]:
        keys["labels"] = from_suite(options["labels"])
    if not options["input"]:
        say("The suite runs on the calibration data, which flatters int8; give others as --input")
    return keys


def run(options: Mapping[str, str]) -> bool:
    check_options(options)
    source = Path(options["model"])
    stem = re.sub(r"[^\w.-]+", "_", source.stem).lstrip(".-")[:40] or "model"
    with output_in(options["out"] or f"{stem}-forms") as output:
        say(f"Loading {source}")
        from models_forms import Forms, Network, tf

        model = load_model(source)
        shapes = {tensor.name: shape_of(tensor, options["size"]) for tensor in model.inputs}
        calibration = calibration_for(shapes, options)

        def call(*inputs: Any) -> Any:
            return model(
                tf.nest.pack_sequence_as(getattr(model, "_inputs_struct", model.inputs[0]), inputs),
                training=False,
            )

        specs = [tf.TensorSpec((1, *shape), tf.float32, name) for name, shape in shapes.items()]
        try:
            with quietly():
                network = Network(call, specs)
        except Exception as error:
            raise BadInputError(f"{source} cannot be run on such inputs: {gist(error)}") from error
        # An .npy has one layout for all the forms.
        from_arrays = len(shapes) > 1 or any(
            options[key].lower().endswith(".npy") for key in ("calibration", "input")
        )
        images = [
            name for name, shape in shapes.items() if len(shape) == 3 and is_image_shape(shape)
        ]
        forms = Forms(output, stem, network, suite_keys(stem, output.folder, options))
        forms.add_all(calibration, channels_first=[] if from_arrays else images)
        return forms.finish()
