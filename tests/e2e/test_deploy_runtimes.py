"""`deploy --with`: wheels that suit a board, installed there for the agent alone."""

import pytest
from deploying import traces, unsanitized
from file_server import FileServer
from harness import BIN
from ml_environment import needs_ml, run_ml_python, use_ml_python
from wheels import made_up_wheel, repack_installed, write_litert

pytestmark = [unsanitized, needs_ml]

JETPACK_4 = ("--python-version", "3.6.9", "--glibc", "2.27")


@pytest.fixture(autouse=True)
def pip_without_its_index(lab):
    use_ml_python(lab)
    lab.environment = {k: v for k, v in lab.environment.items() if not k.startswith("PIP_")}
    lab.environment |= {
        "PIP_CONFIG_FILE": "/dev/null",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_NO_INDEX": "1",
    }


def packages_of(host):
    found = host.sh(f"cd {host.prefix}/python && ls -d */*/*.dist-info").split()
    return sorted(path.split("/", 1)[1].removesuffix(".dist-info") for path in found)


def test_the_wheels_suit_the_boards_python_glibc_and_processor(lab):
    wheels = [
        made_up_wheel("onnxruntime", "1.10.0", "cp36-cp36m-manylinux2014_aarch64", needs="numpy"),
        made_up_wheel("onnxruntime", "1.11.0", "cp36-cp36m-manylinux_2_28_aarch64"),
        made_up_wheel("onnxruntime", "1.12.0", "cp36-cp36m-manylinux2014_x86_64"),
        made_up_wheel("onnxruntime", "1.13.0", "cp38-cp38-manylinux2014_aarch64"),
        made_up_wheel("numpy", "1.19.4", "cp36-cp36m-manylinux_2_17_aarch64"),
        made_up_wheel("numpy", "1.19.5", "cp36-cp36m-manylinux_2_17_aarch64"),
    ]
    links = "".join(f'<a href="/{name}">{name}</a>' for name, _ in wheels).encode()
    index = FileServer(lab, dict(wheels) | {"onnxruntime/": links, "numpy/": links})
    lab.environment |= {"PIP_NO_INDEX": "0", "PIP_INDEX_URL": index.address}

    lab.call("models", "wheels", "onnxruntime", *JETPACK_4, "--out", "got")
    got = {file.name: file.read_bytes() for file in (lab.root / "got").iterdir()}
    assert got == dict([wheels[0], wheels[4]])

    arguments = ("onnxruntime", "--python-version=3.7", "--glibc=2.28", "--out=none")
    error = lab.call("models", "wheels", *arguments, code=1).stderr
    assert "no wheel of onnxruntime for Python 3.7 on aarch64 with glibc 2.28" in error
    assert "--wheels" in error


@pytest.mark.parametrize(
    ("board", "first"),
    [
        (["6"], "/tflite_runtime-2.5.0.post1-cp36-cp36m-linux_aarch64.whl#sha256=7c58b1a9"),
        (["8", "edgetpu"], "/tflite_runtime-2.5.0.post1-cp38-cp38-linux_aarch64.whl"),
        (["8"], "ai-edge-litert"),
    ],
)
def test_a_nano_and_an_edge_tpu_get_corals_own_litert(lab, board, first):
    said = lab.call("candidates", "litert", *board, program=BIN / "../tests/models_driver").stdout
    assert first in said.splitlines()[0]


def test_a_runtime_is_installed_once_kept_over_a_bad_one_and_removed(deployer, lab):
    (host,) = deployer.add("nano")
    first = ["--with", "litert", "--wheels", write_litert(lab, "1.0")]
    planned = deployer.deploy("nano", *first, "--dry-run")
    assert "wheels of litert" in planned.stdout + planned.stderr
    assert traces(host) == ""

    assert "installed" in deployer.install(host, options=first)
    installed = ["litert/ai_edge_litert-1.0", "litert/numpy-1.26.4"]
    assert packages_of(host) == installed
    assert "unchanged" in deployer.deploy("nano", *first).stdout

    broken = write_litert(lab, "2.0", interpreter="raise ImportError('GLIBC_2.34 not found')")
    failed = deployer.deploy("nano", "--with=litert", "--wheels", broken, code=1)
    assert "GLIBC_2.34 not found" in failed.stdout + failed.stderr
    absent = deployer.deploy("nano", "--with=onnxruntime", "--wheels", broken, code=1)
    assert "has no wheel of onnxruntime" in absent.stdout + absent.stderr
    assert (packages_of(host), deployer.states()) == (installed, {"nano": "idle"})

    lab.environment["PIP_FIND_LINKS"] = str(write_litert(lab, "3.0"))
    assert "updated" in deployer.deploy("nano", "--with=litert").stdout
    assert packages_of(host) == ["litert/ai_edge_litert-3.0", "litert/numpy-1.26.4"]

    deployer.call("remove", "nano")
    assert traces(host) == ""


def test_bad_options_are_refused_before_any_login(lab):
    def error(*arguments):
        return lab.call("deploy", "--all", *arguments, code=2).stderr

    assert "tensorrt not in {litert,onnxruntime}" in error("--with", "tensorrt")
    assert "--wheels requires --with" in error("--wheels", ".")
    assert "nowhere is not a folder" in error("--with", "litert", "--wheels", "nowhere")


SAVE_MODEL = """
import onnx
text = '<ir_version: 6, opset_import: ["": 11]> net (float[1,8] x) => (float[1,8] y) {y = Tanh(x)}'
onnx.save(onnx.parser.parse_model(text), "net.onnx")
"""


def test_a_stock_board_runs_a_model_with_the_real_runtime_that_it_was_given(deployer, lab):
    (host,) = deployer.add("nano")
    importable = "python3 -c 'import onnxruntime' 2>/dev/null && echo yes || true"
    if host.sh(importable):
        pytest.skip("this system's Python has an ONNX Runtime")
    run_ml_python("-c", SAVE_MODEL, cwd=lab.root)
    suite = 'budget = "10ms"\nmax_rounds = 1\n[[case]]\nworkload = "inference"\n'
    suite += 'backend = "onnxruntime"\nmodel = "net.onnx"\n'
    deployer.install(host)
    before = lab.run(suite).result()
    assert before["status"] == "unsupported" and "--with onnxruntime" in before["reason"]

    for package in ("numpy", "onnxruntime"):
        repack_installed(lab.root / "wheels", package)
    deployer.deploy("nano", "--with", "onnxruntime", "--wheels", "wheels")
    after = lab.run(suite).result()
    assert (after["status"], after["verified"]) == ("ok", True)
    assert not host.sh(importable)
