"""Writes labelled images and small models into a folder, and in expected.json what pycocotools and
scikit-learn make of each model's predictions.

An ONNX detector reads an image's number from its colour, and gives the outputs drawn for it.
"""

import contextlib
import io
import json
import os
import sys
from pathlib import Path

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from flatbuffers import flexbuffers
from onnx import helper, numpy_helper
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn.metrics import jaccard_score

SIDE = 64
IMAGES = 30
IDS = [2, 3, 7]
NAMES = ["ant", "bee", "wasp"]
# A grid at each of the strides 8, 16 and 32.
CELLS = 84
SIZES = [(128, 64), (96, 128), (64, 64), (32, 24)]
QUARTER_TURN = 6

random = np.random.default_rng(5)
expected = {}


def save_image(path, image, turned=False):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if turned:
        exif[0x0112] = QUARTER_TURN
        image = image.transpose(Image.Transpose.ROTATE_90)
    image.save(path, **({"exif": exif} if turned else {}))


def save_onnx(name, nodes, weights, outputs):
    graph = helper.make_graph(
        nodes,
        name,
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["n", 3, SIDE, SIDE])],
        [
            helper.make_tensor_value_info(key, helper.np_dtype_to_tensor_dtype(dtype), shape)
            for key, (dtype, shape) in outputs.items()
        ],
        [numpy_helper.from_array(np.asarray(value), key) for key, value in weights.items()],
    )
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), name + ".onnx")


def save_replay(name, tables):
    """Each table has an output for each image, whose red is eight times its number."""
    weights = {
        "flat": [0, -1],
        "centre": SIDE * (SIDE + 1) // 2,
        "step": np.float32(255 / 8),
        "least": np.float32(0),
        "most": np.float32(IMAGES - 1),
    }
    nodes = [
        helper.make_node("Reshape", ["x", "flat"], ["row"]),
        helper.make_node("Gather", ["row", "centre"], ["red"], axis=1),
        helper.make_node("Mul", ["red", "step"], ["near"]),
        helper.make_node("Round", ["near"], ["whole"]),
        helper.make_node("Clip", ["whole", "least", "most"], ["kept"]),
        helper.make_node("Cast", ["kept"], ["number"], to=onnx.TensorProto.INT64),
    ]
    for key, table in tables.items():
        weights["all " + key] = table
        nodes.append(helper.make_node("Gather", ["all " + key, "number"], [key]))
    outputs = {key: (table.dtype, ["n", *table.shape[1:]]) for key, table in tables.items()}
    save_onnx(name, nodes, weights, outputs)


def write_coco(path, images, boxes):
    """`boxes` has for each image its (id, [left, top, width, height], crowd)."""
    annotations = [
        {"image_id": image["id"], "category_id": id_, "bbox": box, "iscrowd": crowd}
        for image, own in zip(images, boxes, strict=True)
        for id_, box, crowd in own
    ]
    for number, each in enumerate(annotations, 1):
        each.update(id=number, area=each["bbox"][2] * each["bbox"][3])
    categories = [{"id": id_, "name": name} for id_, name in zip(IDS, NAMES, strict=True)]
    whole = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
    Path(path).write_text(json.dumps(whole))


def coco_scores(path, images, found):
    """`found` has for each image its (score, class, [left, top, right, bottom])."""
    results = [
        {
            "image_id": image["id"],
            "category_id": IDS[kind],
            "bbox": [float(each) for each in (*box[:2], box[2] - box[0], box[3] - box[1])],
            "score": float(score),
        }
        for image, own in zip(images, found, strict=True)
        for score, kind, box in own
    ]
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO(path)
        judge = COCOeval(truth, truth.loadRes(results), "bbox")
        judge.evaluate()
        judge.accumulate()
        judge.summarize()
    return {"map50_95": judge.stats[0], "map50": judge.stats[1]}


def suppressed(rows, objectness):
    """From a YOLO head's rows, as its own validator does."""
    rows = rows.astype(float)
    scores = rows[:, 5:] * rows[:, 4:5] if objectness else rows[:, 4:]
    boxes = np.hstack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, :2] + rows[:, 2:4] / 2])
    kept = []
    for row, kind in sorted(np.argwhere(scores > 0.001), key=lambda at: -scores[*at]):
        rivals = np.array([box for _, its, box in kept if its == kind]).reshape(-1, 4)
        ends = np.minimum(rivals[:, 2:], boxes[row, 2:]) - np.maximum(rivals[:, :2], boxes[row, :2])
        shared = ends.clip(0).prod(1)
        both = (rivals[:, 2:] - rivals[:, :2]).prod(1) + rows[row, 2:4].prod() - shared
        if not (shared > (0.6 if objectness else 0.7) * both).any():
            kept.append((scores[row, kind], int(kind), boxes[row]))
    return kept


def letterbox(size):
    gain = SIDE / max(size)
    return gain, np.tile((SIDE - np.array(size) * gain) / 2, 2)


def drawn_box(size):
    extent = random.uniform(0.15, 0.5, 2) * size
    return [*(random.uniform(0, 1, 2) * (size - extent)).round(2), *extent.round(2)]


def guesses_near(boxes, size, count):
    """Some on the boxes, more or less, and some astray. Scores tie, as quantised ones do."""
    guesses = []
    for at in range(count):
        near = at < 2 * len(boxes)
        id_, box, _ = boxes[at // 2] if near else (random.choice(IDS), drawn_box(size), 0)
        corners = np.array([*box[:2], box[0] + box[2], box[1] + box[3]])
        corners += random.normal(0, 0.07, 4) * np.tile(box[2:], 2)
        kind = IDS.index(id_) if random.random() < 0.9 else random.integers(3)
        guesses.append((random.integers(1, 16 if near else 7) / 16, kind, corners))
    return sorted(guesses, key=lambda each: -each[0])


def make_box_set():
    images, boxes = [], []
    for number in range(IMAGES):
        size = SIZES[number % 4]
        name = f"{number:02}.png"
        picture = Image.new("RGB", size, (8 * number, 0, 0))
        save_image(f"set/images/val/{name}", picture, turned=number % 5 == 0)
        images.append({"id": 500 - 7 * number, "file_name": name})
        images[-1].update(width=size[0], height=size[1])
        count = 0 if number % 9 == 4 else random.integers(1, 5)
        crowds = [int(at == 2) for at in range(count)]
        boxes.append([(int(random.choice(IDS)), drawn_box(size), crowd) for crowd in crowds])
    write_coco("coco.json", images, boxes)

    Path("set/labels/val").mkdir(parents=True)
    for image, own in zip(images, boxes, strict=True):
        size = [image["width"], image["height"]] * 2
        lines = [
            [IDS.index(id_), *np.divide([x + w / 2, y + h / 2, w, h], size)]
            for id_, (x, y, w, h), _ in own
        ]
        if lines:
            np.savetxt(f"set/labels/val/{image['file_name'][:-3]}txt", lines, "%.8g")
    in_order = [{**image, "id": number} for number, image in enumerate(images)]
    write_coco("as_yolo.json", in_order, [[(*box[:2], 0) for box in own] for own in boxes])
    return images, in_order, boxes


def yolo_rows(guesses, size, objectness):
    gain, bars = letterbox(size)
    rows = np.zeros((CELLS * (3 if objectness else 1), 7 + objectness), "f4")
    for row, (score, kind, corners) in zip(rows[::3], guesses, strict=False):
        box = corners * gain + bars
        row[:4] = [*(box[:2] + box[2:]) / 2, *(box[2:] - box[:2])]
        row[4 + objectness + kind] = 0.5 + score / 2 if objectness else score
        if objectness:
            row[4] = score
    return rows


def yolo_found(table, sizes, objectness):
    found = []
    for rows, size in zip(table, sizes, strict=True):
        gain, bars = letterbox(size)
        found.append(
            [
                (score, kind, ((box - bars) / gain).clip(0, np.tile(size, 2)))
                for score, kind, box in suppressed(rows, objectness)
            ]
        )
    return found


def agreement(table, reference, images):
    sure = [
        [
            (IDS[kind], [*box[:2], *(box[2:] - box[:2])], 0)
            for score, kind, box in suppressed(rows, False)
            if score >= 0.25
        ]
        for rows in reference
    ]
    write_coco("sure.json", images, sure)
    kept = [[each for each in suppressed(rows, False) if each[0] > 0.1] for rows in table]
    return coco_scores("sure.json", images, kept)


def make_detectors():
    images, in_order, boxes = make_box_set()
    sizes = [SIZES[number % 4] for number in range(IMAGES)]
    guesses = [guesses_near(*each, 12) for each in zip(boxes, sizes, strict=True)]
    v8, v5 = (
        np.array([yolo_rows(*each, objectness) for each in zip(guesses, sizes, strict=True)])
        for objectness in (0, 1)
    )
    save_replay("v8", {"output0": v8.transpose(0, 2, 1)})
    save_replay("v8_fractions", {"y": (v8 / np.float32([SIDE] * 4 + [1] * 3)).transpose(0, 2, 1)})
    save_replay("v8_other_order", {"y": v8[..., [0, 1, 2, 3, 5, 6, 4]].transpose(0, 2, 1)})
    save_replay("v5", {"output": v5})
    expected["v8"] = coco_scores("coco.json", images, yolo_found(v8, sizes, False))
    expected["v5"] = coco_scores("as_yolo.json", in_order, yolo_found(v5, sizes, True))

    rough = v8.copy()
    rough[..., :2] += random.normal(0, 1.5, rough[..., :2].shape).astype("f4")
    save_replay("v8_rough", {"output0": rough.transpose(0, 2, 1)})
    expected["v8_rough"] = agreement(rough, v8, in_order)
    expected["v8_against_rough"] = agreement(v8, rough, in_order)

    scores, kinds, corners = (
        np.array([[each[part] for each in own] for own in guesses], "f4") for part in range(3)
    )
    corners /= np.tile(sizes, 2)[:, None].astype("f4")
    count = np.full(IMAGES, 10, "f4")
    ids = np.float32(IDS)[kinds.astype(int)]
    turned = corners[..., [1, 0, 3, 2]]
    save_replay("ssd_tf1", {"a": turned, "b": ids - 1, "c": scores, "d": count})
    save_replay("ssd_tf2", {"a": scores, "b": turned, "c": count, "d": ids - 1})
    save_replay("ssd_dense", {"a": turned, "b": kinds, "c": scores, "d": count})
    save_replay("ssd_x_first", {"a": corners, "b": ids - 1, "c": scores, "d": count})
    pixels = {"boxes": corners * SIDE, "labels": ids.astype("i8"), "scores": scores}
    save_replay("ssd_pytorch", {key: table[:, :10] for key, table in pixels.items()})
    named = {"boxes": turned, "classes": ids, "scores": scores}
    named = {f"detection_{key}:0": table for key, table in named.items()}
    save_replay("ssd_saved", {**named, "num_detections:0": count})
    expected["ssd"] = coco_scores("coco.json", images, [own[:10] for own in guesses])


def save_litert(name, tensors, operators, outputs):
    """A tensor is (shape, type, scale, values), and an operator (code, in, out, options)."""
    model, graph = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs = 3, [graph]
    model.buffers, model.operatorCodes = [schema.BufferT()], []
    graph.tensors, graph.operators, graph.inputs, graph.outputs = [], [], [0], outputs
    for number, (shape, type_, scale, values) in enumerate(tensors):
        tensor = schema.TensorT()
        tensor.name, tensor.shape, tensor.type = f"t{number}", shape, type_
        if scale:
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale, tensor.quantization.zeroPoint = [scale], [-128]
        if values is not None:
            tensor.buffer = len(model.buffers)
            model.buffers.append(schema.BufferT())
            model.buffers[-1].data = np.frombuffer(values.tobytes(), "u1")
        graph.tensors.append(tensor)
    for name_or_code, inputs, results, options in operators:
        code, step = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = schema.BuiltinOperator.CUSTOM if options else name_or_code
        code.deprecatedBuiltinCode = code.builtinCode
        if options:
            code.customCode, step.customOptions = name_or_code, list(flexbuffers.Dumps(options))
        step.opcodeIndex, step.inputs, step.outputs = len(model.operatorCodes), inputs, results
        model.operatorCodes.append(code)
        graph.operators.append(step)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    Path(name + ".tflite").write_bytes(builder.Output())


def label_and_score(name, found):
    """The labels are some of the boxes found, moved a little."""
    images = [{"id": at, "file_name": f"{at}.png"} for at in range(len(found))]
    boxes = [
        [
            (IDS[kind], [*box[:2] + random.normal(0, 0.2, 2), *(box[2:] - box[:2])], 0)
            for _, kind, box in own[:6:2]
        ]
        for own in found
    ]
    write_coco(name + ".json", images, boxes)
    expected[name] = coco_scores(name + ".json", images, found)


def make_litert_detectors():
    """Their outputs are the pixels of noise, in another shape."""
    side, real, byte = 14, schema.TensorType.FLOAT32, schema.TensorType.INT8
    noise = random.integers(0, 256, (8, side, side, 3), "u1")
    for at, pixels in enumerate(noise):
        save_image(f"noise/{at}.png", Image.fromarray(pixels))

    def reshaped(shape, type_, scale):
        return [
            ([1, side, side, 3], type_, scale, None),
            ([3], schema.TensorType.INT32, 0, np.int32(shape)),
            (shape, type_, scale, None),
        ]

    reshape = (schema.BuiltinOperator.RESHAPE, [0, 1], [2], None)
    save_litert("v8_int8", reshaped([1, 7, 84], byte, 1 / 256), [reshape], [2])
    rows = noise.reshape(-1, 7, 84).transpose(0, 2, 1) / 256
    found = [suppressed(each, False)[:300] for each in rows]
    found = [[(*each[:2], (each[2] * side).clip(0, side)) for each in own] for own in found]
    label_and_score("v8_int8", found)

    anchors = np.hstack([random.uniform(0.2, 0.8, (147, 2)), random.uniform(0.2, 0.4, (147, 2))])
    tensors = reshaped([1, 147, 4], real, 0) + [
        ([1, 147, 4], real, 0, np.zeros((147, 4), "f4")),
        ([147, 4], real, 0, anchors.astype("f4")),
        *[([], real, 0, None)] * 4,
    ]
    options = {
        "max_detections": 10,
        "max_classes_per_detection": 1,
        "num_classes": 3,
        "nms_score_threshold": 0.1,
        "nms_iou_threshold": 0.6,
        **{f"{axis}_scale": 5.0 for axis in "xywh"},
    }
    choose = ("TFLite_Detection_PostProcess", [3, 2, 4], [5, 6, 7, 8], options)
    save_litert("ssd_tf1", tensors, [reshape, choose], [5, 6, 7, 8])
    save_litert("ssd_tf2", tensors, [reshape, choose], [7, 5, 8, 6])
    interpreter = Interpreter("ssd_tf1.tflite")
    interpreter.allocate_tensors()
    found = []
    for pixels in noise:
        interpreter.set_tensor(0, (pixels[None] / 255).astype("f4"))
        interpreter.invoke()
        boxes, kinds, scores = (interpreter.get_tensor(at)[0].astype(float) for at in (5, 6, 7))
        found.append(
            list(zip(scores, kinds.astype(int), boxes[:, [1, 0, 3, 2]] * side, strict=True))
        )
    label_and_score("ssd_litert", found)
    Path("insects.txt").write_text("\n".join(["???", *NAMES]))


def make_segmenters():
    """A pixel's class is its brightest channel."""
    found, labels = [], []
    for number in range(8):
        shape = [(4, 8), (8, 4), (8, 8)][number % 3]
        blocks = random.integers(0, 3, shape).repeat(16, 0).repeat(16, 1)
        picture = Image.fromarray((np.eye(3) * 200)[blocks].astype("u1"))
        save_image(f"scenes/{number}.png", picture, turned=number < 2)
        truth = np.roll(blocks, 3, 1).astype("u1")
        truth[random.random(truth.shape) < 0.1] = 255
        mask = Image.fromarray(truth)
        if number % 2:
            mask.putpalette(random.integers(0, 256, 768).tolist())
        # One was drawn on the pixels as they are stored.
        if number == 1:
            mask = mask.transpose(Image.Transpose.ROTATE_90)
        save_image(f"masks/{number}.png", mask)
        save_image(f"from_one/{number}.png", Image.fromarray(truth + (truth != 255)))
        save_image(f"shades/{number}.png", Image.fromarray(truth * np.uint8(40) * (truth != 255)))
        save_image(f"white/{number}.png", Image.fromarray(truth == 1))
        found.append(blocks.ravel())
        labels.append(truth.ravel())
    found, labels = np.concatenate(found), np.concatenate(labels)

    def mean_iou(truth, answers):
        return {"mean_iou": jaccard_score(truth, answers, average="macro")}

    expected["masks"] = mean_iou(labels[labels != 255], found[labels != 255])
    expected["white"] = mean_iou(labels == 1, found == 1)
    expected["no_blue"] = mean_iou(found, found % 2)

    def save(name, nodes, shape, dtype="f4", **weights):
        nodes = [helper.make_node(kind, *ends, **more) for kind, *ends, more in nodes]
        save_onnx(name, nodes, weights, {"y": (np.dtype(dtype), ["n", *shape])})

    save("planar", [("Softmax", ["x"], ["y"], {"axis": 1})], [3, SIDE, SIDE])
    save("last", [("Transpose", ["x"], ["y"], {"perm": [0, 2, 3, 1]})], [SIDE, SIDE, 3])
    argmax = {"axis": 1, "keepdims": 0}
    save("argmax", [("ArgMax", ["x"], ["y"], argmax)], [SIDE, SIDE], "i8")
    nodes = [("ArgMax", ["x"], ["z"], argmax), ("Mod", ["z", "two"], ["y"], {})]
    save("no_blue", nodes, [SIDE, SIDE], "i8", two=2)
    save("green", [("Gather", ["x", "g"], ["y"], {"axis": 1})], [1, SIDE, SIDE], g=[1])


def make_lists():
    """Models whose output only has the shape of a classifier's."""
    flat = helper.make_node("Flatten", ["x"], ["row"])
    weights = {"w": random.normal(size=(3 * SIDE * SIDE, 4)).astype("f4")}
    nodes = [flat, helper.make_node("MatMul", ["row", "w"], ["y"])]
    save_onnx("regression", nodes, weights, {"y": (np.dtype("f4"), [1, 4])})
    nodes = [
        helper.make_node("Reshape", ["x", "all"], ["list"]),
        helper.make_node("Greater", ["list", "limit"], ["bright"]),
        flat,
        helper.make_node("Compress", ["row", "bright"], ["y"], axis=1),
    ]
    weights = {"all": [-1], "limit": np.float32(0.99)}
    save_onnx("kept", nodes, weights, {"y": (np.dtype("f4"), [1, 10])})


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    make_detectors()
    make_litert_detectors()
    make_segmenters()
    make_lists()
    Path("expected.json").write_text(json.dumps(expected))
