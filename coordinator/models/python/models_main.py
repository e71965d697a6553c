"""`boardbench models convert|mnist|matmul`. The coordinator has parsed the command line.

Usage: models_main.py COMMAND KEY=VALUE...
"""

import importlib.util
import os
import shlex
import sys

from models_errors import BadInputError, FailureError

PACKAGES = ("numpy", "tensorflow", "keras", "tf2onnx", "onnx")
INSTALL = "-m pip install 'tensorflow==2.19.*' tf2onnx pillow"


def check_packages(command: str) -> None:
    wanted = (*PACKAGES, "PIL") if command == "convert" else PACKAGES
    missing = [name for name in wanted if importlib.util.find_spec(name) is None]
    if missing:
        raise FailureError(
            f"`models {command}` needs TensorFlow and tf2onnx, and {sys.executable} lacks "
            f"{', '.join(missing)}; run `{shlex.quote(sys.executable)} {INSTALL}`, "
            "or name another Python with --python or $BOARDBENCH_PYTHON"
        )


def main(command: str, *settings: str) -> int:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    try:
        check_packages(command)
        options = dict(setting.split("=", 1) for setting in settings)
        return 0 if importlib.import_module(f"models_{command}").run(options) else 1
    except (BadInputError, FailureError, OSError) as error:
        print(f"boardbench: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInputError) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
