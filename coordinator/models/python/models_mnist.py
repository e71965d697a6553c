"""`boardbench models mnist`: trains a small network, and exports it in every form."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from models_errors import BadInputError, quietly, say
from models_idx import read_idx, write_idx
from models_output import output_in

HELD_OUT_SHARE = 5
CALIBRATION_IMAGES = 200
SMALLEST_SIDE = 10
TEST_IMAGES = "test-images-idx3-ubyte"
TEST_LABELS = "test-labels-idx1-ubyte"


class Examples(NamedTuple):
    images: Any
    labels: Any

    def at(self, rows: Any) -> Examples:
        return Examples(self.images[rows], self.labels[rows])


def read_examples(images: str, labels: str) -> Examples:
    examples = Examples(read_idx(Path(images), 3, "images"), read_idx(Path(labels), 1, "labels"))
    if len(examples.images) != len(examples.labels):
        raise BadInputError(
            f"{images} has {len(examples.images)} images, but {labels} has "
            f"{len(examples.labels)} labels; give the two files of one set"
        )
    if min(examples.images.shape[1:]) < SMALLEST_SIDE:
        raise BadInputError(f"the images in {images} need {SMALLEST_SIDE} pixels or more a side")
    return examples


def sets_in(folder: Path) -> list[tuple[str, str]]:
    """The training set, then the test set, as far as they are there."""
    if not folder.is_dir():
        raise BadInputError(f"{folder} is not a folder; give single files as --images and --labels")
    files = sorted(path for path in folder.iterdir() if path.is_file())
    found = []
    for prefixes in (("train",), ("t10k", "test")):
        images, labels = (
            [str(f) for f in files if f.name.startswith(tuple(f"{p}-{kind}" for p in prefixes))]
            for kind in ("images", "labels")
        )
        if images and labels:
            found.append((images[0], labels[0]))
        elif images or labels:
            raise BadInputError(f"{(images + labels)[0]} lacks its images or labels beside it")
    if not found:
        raise BadInputError(
            f"{folder} has no train-images* or t10k-images* with labels; "
            "name the files with --images and --labels"
        )
    return found


def read_sets(options: Mapping[str, str]) -> list[Examples]:
    named = [(options[f"{kind}images"], options[f"{kind}labels"]) for kind in ("", "test-")]
    if options["data"]:
        named = sets_in(Path(options["data"]))
    sets = [read_examples(images, labels) for images, labels in named if images]
    if len({examples.images.shape[1:] for examples in sets}) > 1:
        raise BadInputError("the training and test images differ in size; give sets that match")
    return sets


def without(examples: Examples, others: Examples) -> Examples:
    seen = {image.tobytes() for image in others.images}
    return examples.at(np.array([image.tobytes() not in seen for image in examples.images], bool))


def split(sets: list[Examples]) -> tuple[Examples, Examples]:
    """Training and test examples that have no image in common."""
    if len(sets) == 2 and len((train := without(sets[0], sets[1])).labels) > 0:
        return train, sets[1]
    held_out = np.random.default_rng(0).permutation(len(sets[0].labels)) % HELD_OUT_SHARE == 0
    test = sets[0].at(held_out)
    train = without(sets[0], test)
    if len(train.labels) == 0:
        raise BadInputError("too few different images to train on some and test on others")
    say("There is no separate test set, so a fifth of the images is held out")
    return train, test


def as_values(images: Any) -> Any:
    return (images[..., np.newaxis] / np.float32(255)).astype(np.float32)


def train_network(train: Examples, classes: int, epochs: int, seed: int) -> Any:
    """Only operators that the Edge TPU has."""
    import keras

    with quietly():
        keras.utils.set_random_seed(seed)
        model = keras.Sequential(
            [
                keras.Input((*train.images.shape[1:], 1)),
                keras.layers.Conv2D(16, 3, activation="relu"),
                keras.layers.MaxPooling2D(),
                keras.layers.Conv2D(32, 3, activation="relu"),
                keras.layers.MaxPooling2D(),
                keras.layers.Flatten(),
                keras.layers.Dense(classes),
            ]
        )
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(keras.optimizers.Adam(0.003), loss)
    values = as_values(train.images)
    for epoch in range(1, epochs + 1):
        with quietly():
            history = model.fit(values, train.labels, batch_size=32, verbose=0).history
        say(f"Epoch {epoch} of {epochs}: loss {history['loss'][0]:.4f}")
    return model


def run(options: Mapping[str, str]) -> bool:
    train, test = split(read_sets(options))
    classes = int(max(train.labels.max(), test.labels.max())) + 1
    if len(np.unique(train.labels)) < 2:
        raise BadInputError("the training labels are all the same; give two classes or more")
    with output_in(options["out"]) as output:
        say(f"Training on {len(train.labels)} images; {len(test.labels)} others are for the test")
        from models_forms import Forms, Network, tf

        model = train_network(train, classes, int(options["epochs"]), int(options["seed"]))
        with quietly():
            scores = model.predict(as_values(test.images), batch_size=256, verbose=0)
            spec = tf.TensorSpec((1, *model.input_shape[1:]), tf.float32, "image")
            network = Network(lambda image: model(image, training=False), [spec])
            model.save(output.staging / "mnist.keras")
        say(f"Accuracy on the test images: {np.mean(scores.argmax(1) == test.labels):.2%}")
        write_idx(output.staging / TEST_IMAGES, test.images)
        write_idx(output.staging / TEST_LABELS, test.labels)
        keys = {"task": "mnist", "input": TEST_IMAGES, "labels": TEST_LABELS, "normalize": "unit"}
        forms = Forms(output, "mnist", network, keys)
        chosen = np.random.default_rng(0).permutation(len(train.images))[:CALIBRATION_IMAGES]
        forms.add_all([as_values(train.images[chosen])], channels_first=["image"])
        return forms.finish()
