"""Wheels to deploy: made-up ones, and real packages of build/ml-venv packed again."""

import io
import zipfile

from ml_environment import ML_PYTHON


def made_up_wheel(name, version, tags="py3-none-any", needs="", modules=None):
    """Its file name and its bytes."""
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {
        f"{name}/__init__.py": f"__version__ = {version!r}\n",
        f"{name}-{version}.dist-info/METADATA": metadata + (needs and f"Requires-Dist: {needs}\n"),
        f"{name}-{version}.dist-info/WHEEL": f"Wheel-Version: 1.0\nTag: {tags}\n",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for path, text in (files | (modules or {})).items():
            wheel.writestr(path, text)
    return f"{name}-{version}-{tags}.whl", packed.getvalue()


INTERPRETER = """
import os
class Interpreter:
    def __init__(self, model_content): pass
    def allocate_tensors(self): pass
    def set_tensor(self, index, rows): self.given = rows[0]
    def invoke(self):
        self.answer = [sum(x * (4 * row + i) for i, x in enumerate(self.given)) for row in range(3)]
        {fault}
    def get_tensor(self, index): return [self.answer]
"""


def write_litert(lab, version, fault=""):
    """A folder with a LiteRT that knows only deploy's model, and runs `fault` after it."""
    folder = lab.new_path("wheels")
    # Where Coral's and some other wheels keep their modules.
    path = f"ai_edge_litert-{version}.data/purelib/ai_edge_litert/interpreter.py"
    modules = {path: INTERPRETER.format(fault=fault)}
    numpy = {"numpy/__init__.py": "def array(rows, kind): return rows"}
    for name, content in (
        made_up_wheel("ai_edge_litert", version, needs="numpy", modules=modules),
        made_up_wheel("numpy", "1.26.4", modules=numpy),
    ):
        lab.write(folder / name, content)
    return folder


def repack_installed(folder, name):
    (record,) = ML_PYTHON.parents[1].glob(f"lib/*/site-packages/{name}-*.dist-info/RECORD")
    tags = record.with_name("WHEEL").read_text().partition("Tag: ")[2].split()[0]
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{record.parent.stem}-{tags}.whl", "w") as wheel:
        for path in (line.rsplit(",", 2)[0] for line in record.read_text().splitlines()):
            # Programs lie outside the folder, and the libraries for C, a GPU and an NPU are large.
            unused = ("../", "/tests/", ".pyc", "libonnxruntime.so", "gpu_plugin", "npu_plugin")
            if not any(part in path for part in unused):
                wheel.write(record.parents[1] / path, path)
