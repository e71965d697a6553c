"""The commands that measure nothing, and input that is refused before anything runs."""

import json

import pytest
from harness import SOURCE, TINY_CASE, TINY_SUITE


def test_workloads_gives_each_parameter_with_its_default_and_range(lab):
    listed = {w["name"]: w for w in json.loads(lab.call("workloads", "--json").stdout)["workloads"]}
    assert {"vector_add", "matmul", "linreg", "mlp_kfold", "bandwidth", "peak_flops"} <= set(listed)
    assert "n (default 4000000): a whole number from 1 to" in lab.call("workloads").stdout


def test_a_dry_run_gives_the_cases_and_the_bound_and_touches_nothing(lab):
    suite = lab.write(
        "s.toml", 'budget = "4s"\ntimeout = "10s"\n' + TINY_CASE + "threads = [1, 2]\n"
    )
    shown = lab.call("run", suite, "--dry-run", "--out", "out").stdout
    assert "vector_add threads=2" in shown
    assert "longest the run can take is 2 min 8 s" in shown
    assert [path.name for path in lab.root.iterdir()] == ["s.toml"]


@pytest.mark.parametrize("suite", sorted((SOURCE / "suites").glob("*.toml")), ids=lambda p: p.stem)
def test_each_shipped_suite_is_built_in(lab, suite):
    if suite.stem in ("selftest", "vision"):
        pytest.skip(f"its files are not beside it; test_{suite.stem}.py runs it")
    by_name, by_path = (
        lab.call("run", s, "--dry-run", "--json").stdout for s in (suite.stem, suite)
    )
    assert json.loads(by_name)["cases"] and by_name == by_path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "typo.toml"], 'typo.toml:2: unknown workload "matmull"; did you mean "matmul"?'),
        (["run", "cell.toml"], "cell.csv:3:2: "),
        (["run", "quik"], 'did you mean "quick"?'),
        (["run", "--on", "nano"], 'no device matches "nano"'),
        (["run", "--require", "nano"], "--require"),
        (["run", "--out", "typo.toml/out"], "another folder with --out"),
        (["run", "--dryrun"], 'did you mean "--dry-run"?'),
        (["staus"], 'did you mean "status"?'),
        (["report"], "no runs yet"),
        (["report", "--format", "htlm"], 'did you mean "html"?'),
        (["enroll", "a/b", "--address", "h:1", "--out", "o"], "cannot name a device"),
        (["enroll", "a", "--address", "h", "--out", "o"], "HOST:PORT"),
        (["enroll", "a"], "--address"),
    ],
)
def test_bad_input_exits_2_with_its_remedy_and_stores_nothing(lab, arguments, message):
    lab.write("typo.toml", '[[case]]\nworkload = "matmull"\n')
    lab.write("cell.toml", '[[case]]\nworkload = "linreg"\ndata = "cell.csv"\n')
    lab.write("cell.csv", "x,y\n1,2\n3,n/a\n")
    done = lab.call(*arguments, code=2)
    assert message in done.stderr and not done.stdout
    assert not lab.dir.exists()


def test_a_mistake_in_the_fleet_stops_a_run(lab):
    lab.write("lab/fleet.toml", '[[device]]\nname = "a"\naddress = "127.0.0.1:1"\n' * 2)
    assert 'fleet.toml:5: duplicate device "a"' in lab.run(TINY_SUITE, code=2).stderr


def test_the_lab_is_the_flag_else_the_variable_else_the_data_folder(lab):
    enroll = ["enroll", "a", "--address", "127.0.0.1:1", "--out"]
    environment = lab.environment | {"XDG_DATA_HOME": str(lab.root / "data")}
    lab.call("--lab", "flag", *enroll, "1", env=environment)
    lab.call(*enroll, "2", env=environment)
    lab.call(*enroll, "3", env=environment | {"BOARDBENCH_LAB": ""})
    for folder in ("flag", "lab", "data/boardbench"):
        assert (lab.root / folder / "fleet.toml").read_text().count("[[device]]") == 1


def test_enrolling_does_not_overwrite_another_devices_credentials(lab):
    lab.enroll("a", "127.0.0.1:1")
    done = lab.call("enroll", "b", "--address", "127.0.0.1:2", "--out", "agents/a", code=2)
    assert "holds the credentials of a" in done.stderr
    assert '"b"' not in (lab.dir / "fleet.toml").read_text()


def test_an_agent_says_why_it_cannot_start(lab):
    def refusal(folder, address, code):
        arguments = ["serve", "--dir", folder, "--listen", address]
        return lab.call(*arguments, program="boardbench-agent", code=code).stderr

    running = lab.add_agent("a")
    lab.enroll("b", "127.0.0.1:1")
    assert "boardbench enroll" in refusal("nowhere", "127.0.0.1:0", 2)
    assert "another agent is using" in refusal(running.dir, "127.0.0.1:0", 1)
    assert "port is in use" in refusal("agents/b", running.address, 1)


def test_inspect_prints_the_facts(lab):
    facts = json.loads(lab.call("inspect", program="boardbench-agent").stdout)
    assert facts["board"] and facts["cpus_online"] >= 1
