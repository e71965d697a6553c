"""Secrets reach their command, and nothing else."""

import hashlib
import json
import secrets
import signal

from commanding import ONCE, case, lines, sh
from harness import COUNT_ROUND, wait_until

FORMATS = "text", "md", "html", "csv", "csv-samples", "json", "junit", "gbench", "svg", "prometheus"
KINDS = "declared", "env", "url", "option", "shell", "param", "comment", "dotenv", "aws", "service"


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def files_with(values, *folders):
    return [
        (str(path), value)
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
        for value in values
        if value.encode() in path.read_bytes()
    ]


def export_all(lab):
    for name in FORMATS:
        lab.call("report", "--format", name, "--out", lab.root / "exports" / name)
    return lab.root / "exports"


def test_secrets_of_each_kind_reach_the_command_and_no_disk(lab):
    planted = {kind: secrets.token_hex(9) for kind in KINDS}
    agent = lab.add_agent(
        "board", "--allow-commands", environment={"SERVICE_TOKEN": planted["service"]}
    )
    lab.environment["HUB"] = planted["declared"]
    lab.write("work/app/.env", f"A={planted['dotenv']}")
    lab.write("work/app/.aws/credentials", planted["aws"])
    got, seen, hold = lab.root / "got", lab.root / "seen", lab.root / "hold"
    lab.write(
        "work/app/job.sh",
        'all="$HUB $API_KEY $*"\n'
        f'printf %s "$all" | sha256sum >>{got}; find . -type f | sort >{seen}\n'
        f"until [ -e {hold} ]; do sleep 0.02; done\n"
        'echo "$all" >log; echo "$all $SERVICE_TOKEN"; exit 1\n',
    )
    words = [f"https://ann:{planted['url']}@host/", "--password", planted["option"]]
    words += [f"get --token {planted['shell']}", "--api-key"]
    suite = lab.write(
        "work/suite.toml",
        f"# OLD_TOKEN = '{planted['comment']}'\n"
        + case(
            "c",
            ["sh", "app/job.sh", *words, "{p}"],
            'files = ["."]',
            'secrets = ["HUB"]',
            'outputs = ["log"]',
            f"params.p = '{planted['param']}'",
            f"env = {{ API_KEY = '{planted['env']}', OMP_NUM_THREADS = 3 }}",
            "cleanup = " + sh('echo "$API_KEY"; exit 1'),
        ),
    )
    run = lab.start_run(str(suite), "--on", "board,local", "--share-board")
    wait_until(lambda: len(lines(got)) == 2, "both commands")
    # The journals, the owed cleanups and the scratch folders are there only meanwhile.
    assert files_with(planted.values(), lab.dir, agent.dir) == []
    hold.touch()
    run.finish(code=1)

    given = " ".join([planted["declared"], planted["env"], *words, planted["param"]])
    assert [line.split()[0] for line in lines(got)] == [digest(given)] * 2
    assert lines(seen) == ["./app/job.sh"]
    assert "stay behind: app/.aws/credentials, app/.env, suite.toml." in run.stderr
    result = run.result(device="board")
    assert "ends: *** *** https://***@host/ --password *** get --token ***" in result["reason"]
    assert result["params"]["env"] == {"API_KEY": "{secret:API_KEY}", "OMP_NUM_THREADS": 3}
    assert len(list(run.out.rglob("log"))) == 2
    assert files_with(planted.values(), lab.dir, agent.dir, run.out, export_all(lab)) == []
    shown = run.stdout + run.stderr + agent.log.read_text()
    shown += lab.call("run", suite, "--dry-run", "--json").stdout
    assert [value for value in planted.values() if value in shown] == []


def test_the_command_line_that_a_report_repeats_has_none(lab):
    values = [secrets.token_hex(9) for _ in range(4)]
    lab.environment["HUB"] = values[0]
    lab.write("work/.env", "named")
    given = digest("".join(values[:3]) + values[0])
    check = f'printf %s "$HUB$A_KEY$2$3" | sha256sum | grep {given}'
    options = ["--secret", "HUB", "--file", ".env", "--set", "max_rounds=1", "--set", "runs=1"]
    options += ["--set", f"env.A_KEY={values[1]}"]
    options += ["--set", f'setup=["true", "--token", "{values[3]}"]']
    command = ["sh", "-c", f"{check} && grep named .env", "sh", "--password", values[2], values[0]]
    lab.call("run", *options, "--", *command, cwd=lab.root / "work")
    repeated = json.loads((lab.root / "work/results.json").read_text())["command"]
    assert repeated[-3:] == ["--password", "{secret:PASSWORD}", "{secret:HUB}"]
    assert files_with(values, lab.dir, lab.root / "work", export_all(lab)) == []

    again = lab.call(*repeated[1:], code=2, cwd=lab.root / "work").stderr
    assert "export BOARDBENCH_SECRET_A_KEY and BOARDBENCH_SECRET_PASSWORD and" in again
    for name, value in zip(["A_KEY", "PASSWORD", "TOKEN"], values[1:], strict=True):
        lab.environment[f"BOARDBENCH_SECRET_{name}"] = value
    lab.call(*repeated[1:], cwd=lab.root / "work")


def test_a_secret_that_is_not_set_is_refused_before_the_run(lab):
    assert "export NOT_SET" in lab.call("run", "--secret", "NOT_SET", "--", "true", code=2).stderr
    pasted = lab.call("run", "--secret", "A=hunter2", "--", "true", code=2).stderr
    assert "a name alone" in pasted
    assert "hunter2" not in pasted
    assert not lab.dir.exists()


def held_suite(lab):
    """Three rounds that need a declared and a written secret; the second waits for the path."""
    hold = lab.root / "hold"
    script = f'{COUNT_ROUND}[ "$round" -lt 2 ] || until [ -e {hold} ]; do sleep 0.02; done\n'
    script += '[ "${#HUB}${#A_KEY}" = 34 ]'
    keys = "secrets = ['HUB']", "env.A_KEY = 'wxyz'", "runs = 1", "min_rounds = 3", "max_rounds = 3"
    lab.environment["HUB"] = "abc"
    return case("c", ["sh", "-c", script, str(hold)], *keys), hold


def test_a_restarted_agent_gets_them_again_from_its_coordinator(lab):
    agent = lab.add_agent("board", "--allow-commands")
    suite, hold = held_suite(lab)
    run = lab.start_run(suite)
    lab.wait_for_rounds(1)
    agent.process.kill()
    agent.process.wait()
    hold.touch()
    agent.start()
    (result,) = run.finish().results
    assert (result["status"], len(result["rounds"])) == ("ok", 3)


def test_resume_asks_for_a_secret_that_the_agent_needs_and_loses_nothing(lab):
    suite, hold = held_suite(lab)
    run = lab.start_run(suite)
    lab.wait_for_rounds(1)
    run.process.send_signal(signal.SIGKILL)
    run.process.wait()
    (folder,) = (lab.dir / "local").iterdir()
    wait_until(lambda: "interrupted" in (folder / "agent.log").read_text(), "the agent to stop")
    hold.touch()
    without = {name: value for name, value in lab.environment.items() if name != "HUB"}
    assert "export HUB" in lab.call("resume", code=1, env=without).stderr
    (result,) = json.loads(lab.call("resume", "--json").stdout)["results"]
    assert (result["status"], len(result["rounds"])) == ("ok", 3)


def test_a_finished_run_is_collected_without_its_secrets(lab):
    lab.add_agent("board", "--allow-commands")
    suite = ONCE + case("c", 'test -n "$HUB"', "secrets = ['HUB']", "runs = 1")
    lab.run(suite, "--detach", env=lab.environment | {"HUB": "abc"})
    assert json.loads(lab.call("resume", "--json").stdout)["results"][0]["status"] == "ok"


def test_a_run_that_was_stored_with_a_secret_is_exported_without(lab):
    suite = ONCE + case("c", 'echo "$PLAIN"; false', "env.PLAIN = 'zq81-wuv7'")
    earlier = json.dumps(lab.run(suite, code=1).json).replace("PLAIN", "API_KEY")
    lab.call("import", "--lab", "old", lab.write("old.json", earlier))
    lab.environment["BOARDBENCH_LAB"] = str(lab.root / "old")
    assert files_with(["zq81-wuv7"], export_all(lab)) == []
    assert "ends: {secret:API_KEY}" in (lab.root / "exports/json").read_text()
