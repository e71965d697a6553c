"""What the back ends have in common."""

import importlib
import os
import shutil
import sys
from abc import ABC, abstractmethod
from contextlib import contextmanager, suppress
from typing import (
    TYPE_CHECKING,
    Any,
    Callable,
    Iterator,
    List,
    NamedTuple,
    Optional,
    Sequence,
    Tuple,
    Type,
)

from adapters.cache import once
from adapters.isolation import one_line
from adapters.protocol import Ending, Failed, Json, Observations, Request, Unsupported, as_path
from adapters.tensors import Output

if TYPE_CHECKING:
    from adapters.check.cuts import Cuts
    from adapters.team import Team

# Takes the samples, given the function that runs one inference.
Sampler = Callable[[Callable[[], object]], None]


class Shortcut(NamedTuple):
    """Arithmetic that a runtime's makers know to be inexact, and take for its speed."""

    without: Type["Session"]
    # Why a result is unverified, if it is sound without.
    explanation: str


def place_model(request: Request, form: Json, seen: Observations) -> str:
    """Its path, beside its weights. ONNX Runtime follows no links out of the folder."""

    def gather() -> str:
        folder = os.path.join(request.cache_dir, form["sha256"])
        own_name = form["sha256"] + ".onnx"
        for name, file in {**form["weight_files"], own_name: form["file"]}.items():
            path = os.path.join(folder, as_path(name))
            os.makedirs(os.path.dirname(path), exist_ok=True)
            shutil.copyfile(request.files[file], path)
        return os.path.join(folder, own_name)

    if not form["weight_files"] or form["format"] != "onnx":
        return request.files[form["file"]]
    return once("path-" + form["sha256"], gather, request, seen)


def _with_ending(path: str, ending: str, request: Request) -> str:
    """A name for the file, for a runtime that tells formats by their endings."""
    if path.endswith(ending):
        return path
    is_ours = path.startswith(os.path.join(request.cache_dir, ""))
    link = (path if is_ours else os.path.join(request.cache_dir, os.path.basename(path))) + ending
    with suppress(FileExistsError):
        os.symlink(os.path.abspath(path), link)
    return link


class Session(ABC):
    """A model, loaded.

    runtimes/NAME/adapter.py names its kind of session SESSION. The first runtime of a format
    of model names its REFERENCE too.
    """

    # For messages.
    title = ""
    crash_advice = ""

    @classmethod  # noqa: B027
    def prepare(cls, request: Request, seen: Observations) -> None:
        """Comes before the process that measures is started."""

    @classmethod
    def own_reference(cls, request: Request) -> Optional[Type["Session"]]:
        """What checks this runtime on a board that cannot run the format's reference."""
        return None

    @classmethod
    def shortcut(cls, request: Request) -> Optional[Shortcut]:
        return None

    @classmethod
    def cut(cls, request: Request) -> "Cuts":
        """Raises Unsupported if this runtime cannot show what it computes inside the model."""
        raise Unsupported(f"{cls.title} does not show its layers")

    @classmethod
    def team(cls, request: Request, seen: Observations) -> "Team":
        """What serves cameras' frames."""
        # Only now, since starting counts in the cold time.
        from adapters.instances import Instances

        return Instances(cls, request, seen)

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        self.request = request
        self.form = form
        self.seen = seen
        if form["signature"]:
            seen.details["signature"] = form["signature"]
        if form["made_up"]:
            seen.caveats["made_up_input"] = form["made_up"]
        self.model_path = place_model(request, form, seen)

    def named_files(self) -> Tuple[str, Optional[str]]:
        """The model under its format's ending, and its weights, unless it finds them itself."""
        form, request = self.form, self.request
        is_onnx = form["format"] == "onnx"
        ending = ".ort" if is_onnx and form["ort"] else "." + form["format"]
        weights = None
        for name, file in form["weight_files"].items() if not is_onnx else ():
            weights = _with_ending(request.files[file], as_path(os.path.splitext(name)[1]), request)
        return _with_ending(self.model_path, ending, request), weights

    @abstractmethod
    def infer(self, inputs: List[bytes]) -> List[Output]:
        """From a fresh state, and untimed."""

    def infer_next(self, inputs: List[bytes]) -> List[Output]:
        """From the state that the last inference left."""
        return self.infer(inputs)

    @abstractmethod
    def measure(self, inputs: List[bytes], sample: Sampler) -> List[Output]:
        """Takes the round's samples."""

    def close(self) -> None:  # noqa: B027
        """Lets go of the accelerator."""


class InProcessSession(Session):
    operator_advice = "export the model with standard operators, or install a runtime that has them"

    @abstractmethod
    def set_inputs(self, inputs: List[bytes]) -> Any:
        """Returns the function that runs one inference on them."""

    @abstractmethod
    def missing_operators(self, complaint: str) -> List[str]:
        """Those that the runtime lacks, if that is what it complains of."""

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Goes round loading and the first inference, either of which may find the fault."""
        try:
            yield
        except Ending:
            raise
        except Exception as error:
            missing = self.missing_operators(str(error))
            if missing:
                raise Unsupported(
                    f"the model needs {', '.join(missing)}, which this device's "
                    f"{self.seen.details['runtime']} lacks; {self.operator_advice}"
                ) from None
            if self.form["made_up"]:
                raise Failed(
                    f"{self.title} failed: {one_line(str(error), 600)}; {self.form['made_up']}"
                ) from None
            raise

    def measure(self, inputs: List[bytes], sample: Sampler) -> List[Output]:
        with self.explained():
            with self.seen.phase("setup"):
                invoke = self.set_inputs(inputs)
            with self.seen.phase("first"):
                invoke()
        sample(invoke)
        return self.infer(inputs)


def import_adapter(runtime: str) -> Any:
    """Any name but a built-in runtime's is that of an outside one."""
    if runtime in os.listdir(os.path.join(os.path.dirname(__file__), "..", "runtimes")):
        return importlib.import_module(f"runtimes.{runtime}.adapter")
    outside = importlib.import_module("adapters.outside")
    outside.SESSION.title = f"the outside runtime {runtime}"
    return outside


def session_kind(runtime: str) -> Type[Session]:
    """Imports that runtime's adapter alone, since starting counts in the cold time."""
    kind: Type[Session] = import_adapter(runtime).SESSION
    return kind


def add_private_packages(runtime: str, first: bool) -> str:
    """Puts what `deploy --with` installed on the path, and returns its folder."""
    root = os.environ.get("BOARDBENCH_PYTHON_PACKAGES") or os.devnull
    folder = os.path.join(root, sys.implementation.cache_tag, runtime)
    if os.path.isdir(folder):
        sys.path.insert(1 if first else len(sys.path), folder)
    return folder


def import_runtime(modules: Sequence[str], title: str, remedy: str) -> Any:
    """The first of `modules` that the board has."""
    faults = []
    for name in modules:
        try:
            return importlib.import_module(name)
        except Exception as error:
            package = name.partition(".")[0]
            if not (isinstance(error, ModuleNotFoundError) and error.name == package):
                faults.append(f" ({package} is there but cannot be imported: {error})")
    python = f"{sys.executable} (Python {sys.version_info[0]}.{sys.version_info[1]})"
    raise Unsupported(
        f"{python} has no {title}{''.join(faults)}; {remedy}, "
        "or set BOARDBENCH_PYTHON to a Python that has it"
    )
