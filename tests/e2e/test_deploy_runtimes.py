"""`deploy --with`: wheels that suit a board, installed there for the agent alone."""

import shutil

import pytest
from deploying import traces, unsanitized
from file_server import FileServer
from harness import BIN
from inferring import case, run_cases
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
    ],
)
def test_a_nano_and_an_edge_tpu_get_corals_own_litert(lab, board, first):
    said = lab.call("candidates", "litert", *board, program=BIN / "../tests/models_driver").stdout
    assert first in said.splitlines()[0]


# Tagged as they are on the index, which has them for more versions of Python.
PUBLISHED = [
    ("onnxruntime", "1.18.1", "2_27", (8, 10, 12)),
    ("onnxruntime", "1.19.0", "2_27", (8, 10, 12)),
    ("onnxruntime", "1.23.2", "2_27", (10, 12)),
    ("onnxruntime", "1.26.0", "2_27", (12, 13)),
    ("onnxruntime", "1.27.0", "2_27", (12,)),
    ("onnxruntime", "9.0", "2_27", (12, 15)),
    ("ai_edge_litert", "2.1.0", "2_27", (10,)),
    ("ai_edge_litert", "2.4.1", "2_27", (10,)),
    ("ai_edge_litert", "9.0", "2_27", (10, 15)),
    ("tflite_runtime", "2.13.0", "2_17", (8, 10)),
]


@pytest.mark.parametrize(
    ("runtime", "python", "glibc", "arch", "chosen"),
    [
        ("onnxruntime", 8, 31, "aarch64", "onnxruntime-1.18.1"),
        ("onnxruntime", 10, 35, "aarch64", "onnxruntime-1.18.1"),
        ("onnxruntime", 10, 35, "x86_64", "onnxruntime-1.23.2"),
        ("onnxruntime", 12, 39, "aarch64", "onnxruntime-1.27.0"),
        ("onnxruntime", 13, 41, "aarch64", None),
        ("onnxruntime", 15, 43, "aarch64", "onnxruntime-9.0"),
        ("litert", 8, 31, "aarch64", "tflite_runtime-2.13.0"),
        ("litert", 10, 28, "aarch64", "tflite_runtime-2.13.0"),
        ("litert", 10, 31, "aarch64", "ai_edge_litert-2.1.0"),
        ("litert", 10, 31, "x86_64", "ai_edge_litert-2.4.1"),
        ("litert", 10, 35, "aarch64", "ai_edge_litert-2.4.1"),
        ("litert", 15, 43, "aarch64", "ai_edge_litert-9.0"),
    ],
)
def test_releases_that_would_not_run_there_are_passed_over(
    lab, runtime, python, glibc, arch, chosen
):
    wheels = [made_up_wheel("numpy", "1.26.4")] + [
        made_up_wheel(name, version, f"cp3{python}-cp3{python}-manylinux_{tag}_{arch}")
        for name, version, tag, pythons in PUBLISHED
        if python in pythons
    ]
    for name, content in wheels:
        lab.write(f"index/{name}", content)
    lab.environment["PIP_FIND_LINKS"] = str(lab.root / "index")
    board = (f"--python-version=3.{python}", f"--glibc=2.{glibc}", f"--arch={arch}")
    lab.call("models", "wheels", runtime, *board, "--out=got", code=0 if chosen else 1)
    got = {file.name.partition("-cp")[0] for file in lab.root.glob("got/*-cp*")}
    assert got == ({chosen} if chosen else set())


def test_a_build_that_asks_for_the_numpy_that_crashes_a_nano_gets_the_one_before(lab):
    tags = "cp36-cp36m-linux_aarch64"
    wheels = [
        made_up_wheel("onnxruntime_gpu", "1.11.0", tags, needs="numpy>=1.19.5"),
        made_up_wheel("numpy", "1.19.4", tags),
        made_up_wheel("numpy", "1.19.5", tags),
    ]
    for name, content in wheels:
        lab.write(f"mine/{name}", content)
    lab.call("models", "wheels", "onnxruntime", *JETPACK_4, "--wheels=mine", "--out=got")
    assert {file.name for file in (lab.root / "got").iterdir()} == set(dict(wheels[:2]))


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

    for fault, cause in {
        "raise OSError('GLIBC_2.34 not found')": "OSError: GLIBC_2.34 not found",
        "self.answer[1] += 1": "it answered [4.0, 21.0, 36.0] where [4, 20, 36] is right",
        "os.write(2, b'bad index\\n'); os.abort()": "it died of SIGABRT after saying: bad index",
        "import atexit; atexit.register(os.kill, os.getpid(), 4)": "it died of SIGILL",
    }.items():
        broken = write_litert(lab, "2.0", fault)
        failed = deployer.deploy("nano", "--with=litert", "--wheels", broken, code=1)
        assert f"cannot run a model there ({cause})" in failed.stdout + failed.stderr
    absent = deployer.deploy("nano", "--with=onnxruntime", "--wheels", broken, code=1)
    assert "has no wheel of onnxruntime" in absent.stdout + absent.stderr
    assert (packages_of(host), deployer.states()) == (installed, {"nano": "idle"})

    lab.environment["PIP_FIND_LINKS"] = str(write_litert(lab, "3.0"))
    assert "updated" in deployer.deploy("nano", "--with=litert").stdout
    assert packages_of(host) == ["litert/ai_edge_litert-3.0", "litert/numpy-1.26.4"]

    deployer.call("remove", "nano")
    assert traces(host) == ""


def test_a_boards_own_runtime_is_kept_only_if_it_runs_a_model(deployer, lab):
    deployer.need_root()
    (host,) = deployer.add("coral")
    host.add_program("/usr/local/bin/ldconfig", "echo libedgetpu.so.1 is here")
    lab.environment["PIP_FIND_LINKS"] = str(write_litert(lab, "2.0"))

    def deploy_with_own(fault):
        for wheel in write_litert(lab, "1.0", fault).iterdir():
            shutil.unpack_archive(wheel, f"/proc/{host.pid}/root/opt/own", "zip")
        host.sh("cp -r /opt/own/*.data/purelib/* /opt/own")
        return deployer.deploy("coral", "--with=litert", "--env=PYTHONPATH=/opt/own").stderr

    assert "keeping its own ai_edge_litert 1.0" in deploy_with_own("")
    said = deploy_with_own("os.abort()")
    assert "its own litert cannot run a model (it died of SIGABRT)" in said
    assert "for Google's 16.0, give --python a Python of 3.9 or older" in said
    assert "litert/ai_edge_litert-2.0" in packages_of(host)


def test_bad_options_are_refused_before_any_login(lab):
    def error(*arguments):
        return lab.call("deploy", "--all", *arguments, code=2).stderr

    assert "tensorrt not in {litert,onnxruntime,openvino}" in error("--with", "tensorrt")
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


def test_openvino_is_installed_and_an_outside_runtime_is_found_through_env(deployer, lab):
    (host,) = deployer.add("nuc")
    for package in ("numpy", "openvino"):
        repack_installed(lab.root / "wheels", package)
    options = ["--with=openvino", "--wheels=wheels", "--env=BOARDBENCH_RUNTIMES=/nowhere"]
    deployer.install(host, options=options)
    run_ml_python("-c", SAVE_MODEL, cwd=lab.root)
    result = run_cases(lab, case("c", "net.onnx", backend="openvino")).result()
    assert (result["status"], result["verified"]) == ("ok", True)
    assert "BOARDBENCH_RUNTIMES=/nowhere" in lab.call("doctor", code=1).stdout
