"""Prints, as JSON, how a quantised LiteRT model and its ONNX twin differ: MODEL TWIN IMAGE."""

import json
import sys

import numpy as np
import onnx
import onnxruntime
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from PIL import Image


def main(model: str, twin: str, image: str) -> None:
    onnx.checker.check_model(twin, full_check=True)
    litert = Interpreter(model, experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    litert.allocate_tensors()
    (entry,), (result,) = litert.get_input_details(), litert.get_output_details()
    fitted = (
        Image.open(image).convert("RGB").resize(entry["shape"][2:0:-1], Image.Resampling.BILINEAR)
    )
    pixels = np.asarray(fitted, np.int32)[np.newaxis]
    litert.set_tensor(
        entry["index"], (pixels + np.iinfo(entry["dtype"]).min).astype(entry["dtype"])
    )
    litert.invoke()
    scale, zero_point = result["quantization"]
    wanted = (litert.get_tensor(result["index"]).astype(float) - zero_point) * scale

    values = (pixels.transpose(0, 3, 1, 2) / 255).astype(np.float32)
    (found,) = onnxruntime.InferenceSession(twin).run(None, {"image": values})
    assert found.shape == wanted.shape
    facts = {
        "error": np.linalg.norm(found - wanted) / np.linalg.norm(wanted),
        "top1": int(found.argmax()),
        "opset": onnx.load(twin).opset_import[0].version,
    }
    print(json.dumps(facts))


if __name__ == "__main__":
    main(*sys.argv[1:])
