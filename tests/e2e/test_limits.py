"""An agent's journal, caps and limits, with real processes and a really full disk."""

import os
import signal
import socket
import subprocess
from pathlib import Path

import grpc
import pytest
from harness import BIN, BRIEF, TINY_CASE, TINY_SUITE, descendants, is_alive, wait_until
from messages import message
from test_trust import connect

TEN_ROUNDS = 'budget = "10ms"\nmin_rounds = 10\nmax_rounds = 10\n' + TINY_CASE
# The runner's parent is the reaper, whose parent is the agent.
KILL_AGENT = 'kill -9 "$(cut -d" " -f4 /proc/$PPID/stat)"; sleep 60'


def table_suite(lab, slope, rows=2000):
    lab.write(f"{slope}.csv", "".join(f"{i},{slope * i + i % 7}\n" for i in range(rows)))
    return BRIEF + f'[[case]]\nworkload="linreg"\nbackend="cpu"\ndata="{slope}.csv"\nsteps=2\n'


def blocks(result):
    return [one["block"] for one in result["rounds"]]


def test_a_job_goes_on_from_a_torn_journal_and_the_report_says_so(lab):
    agent = lab.add_agent(
        "a", "--runner", lab.runner_with(f"[ $round != 4 ] || {{ {KILL_AGENT}; }}")
    )
    run = lab.start_run(TEN_ROUNDS)
    agent.process.wait(60)
    (journal,) = (agent.dir / "journal/jobs").glob("*.journal")
    with journal.open("ab") as file:
        file.write(b"\x40\x01\x00\x00 the start of a record")
    agent.start()
    assert blocks(run.finish().result(status="ok")) == list(range(10))
    assert "agent_restarted" in [warning["kind"] for warning in run.json["warnings"]]


def test_a_case_that_takes_its_agent_down_twice_is_failed(lab):
    agent = lab.add_agent("a", "--runner", lab.runner_with(KILL_AGENT))
    run = lab.start_run(TINY_SUITE)
    for _ in range(2):
        agent.process.wait(60)
        # It may be down again before it is seen to listen.
        agent.process = lab.spawn(
            [agent.address if word == "127.0.0.1:0" else word for word in agent.process.args]
        )
    assert "went down twice" in run.finish(code=1).result(status="failed")["reason"]
    assert agent.process.poll() is None


def test_stopped_and_detached_processes_do_not_outlive_a_killed_agent(lab):
    agent = lab.add_agent("a", "--runner", lab.runner_with("(setsid sleep 600 &); sleep 600"))
    lab.start_run(TINY_SUITE)
    wait_until(lambda: [*descendants(agent.process.pid).values()].count("sleep") == 2, "a round")
    helpers = descendants(agent.process.pid)
    for pid in helpers:
        os.kill(pid, signal.SIGSTOP)
    agent.process.kill()
    wait_until(lambda: not any(map(is_alive, helpers)), "the runner to end")


def test_the_file_cache_keeps_its_cap_and_a_damaged_file_is_sent_again(lab):
    agent = lab.add_agent("a", "--max-file-cache", "50KiB")
    lab.run(table_suite(lab, 2))
    first = lab.run(table_suite(lab, 3)).results[0]
    (cached,) = (agent.dir / "files").iterdir()
    sound, dates = cached.read_bytes(), cached.stat()
    cached.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
    os.utime(cached, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    again = lab.run(table_suite(lab, 3))
    assert "sending a file" in again.stderr and cached.read_bytes() == sound
    assert again.results[0]["input_digest"] == first["input_digest"]
    assert "--max-file-cache" in lab.run(table_suite(lab, 4, 9000), code=1).results[0]["reason"]


def test_a_log_file_is_rotated_at_its_cap(lab):
    agent = lab.add_agent("a")
    os.truncate(agent.log, 1 << 20)
    lab.run(TINY_SUITE)
    assert Path(f"{agent.log}.old").stat().st_size == 1 << 20
    assert 0 < agent.log.stat().st_size < 4096


def test_strangers_connections_do_not_pass_the_logs_cap(lab):
    agent = lab.add_agent("a")
    os.truncate(agent.log, 1 << 20)
    host, port = agent.address.split(":")
    with socket.create_connection((host, int(port))) as stranger:
        stranger.sendall(b"GET / HTTP/1.0\r\n\r\n")
        wait_until(Path(f"{agent.log}.old").exists, "the log to be rotated")


def agent_on_a_small_disk(lab, *arguments):
    """Its folder is `small`. Returns that as it is seen from outside."""
    unshare = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"]).returncode != 0:
        pytest.skip("this user cannot make a mount namespace")
    agent = lab.add_agent("a")
    agent.process.terminate()
    agent.process.wait()
    small = lab.root / "small"
    small.mkdir()
    script = 'mount -t tmpfs -o size=256k small "$0" && exec "$@"'
    serve = [BIN / "boardbench-agent", "serve", "--dir", small, "--credentials", agent.dir]
    process = lab.spawn(
        [*unshare, "sh", "-c", script, small, *serve, "--listen", agent.address, *arguments]
    )
    return Path(f"/proc/{process.pid}/root{small}")


def test_a_full_disk_costs_a_new_job_other_files_but_not_its_own(lab):
    disk = agent_on_a_small_disk(lab)
    lab.run(table_suite(lab, 2, rows=6000), "--reconnect-for", "1m")
    lab.run(table_suite(lab, 3))
    assert len(list((disk / "files").iterdir())) == 2
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(1 << 20))
    assert "sending a file" not in lab.run(table_suite(lab, 3)).stderr
    assert len(list((disk / "files").iterdir())) == 1


def test_a_job_waits_out_a_really_full_disk(lab):
    runner = lab.runner_with(f"[ $round != 2 ] || cat /dev/zero >{lab.root}/small/filler")
    disk = agent_on_a_small_disk(lab, "--runner", runner)
    run = lab.start_run(TEN_ROUNDS.replace("10\n", "40\n"), "--reconnect-for", "1m")
    run.wait_for("the device's disk is full")
    (disk / "filler").unlink()
    assert blocks(run.finish().result(status="ok")) == list(range(40))
    assert len(Path(f"{runner}.rounds").read_text()) == 40


def test_requests_past_a_limit_are_refused_and_the_agent_serves_on(lab):
    agent = lab.add_agent("a")
    channel = lab.enter_context(connect(agent, lab.dir / "keys", "coordinator"))

    def refusal(method, request, kind="unary_unary"):
        try:
            getattr(channel, kind)(f"/boardbench.v1.Agent/{method}")(request, timeout=30)
        except grpc.RpcError as error:
            return f"{error.code().name}: {error.details()}"
        return None

    described = channel.unary_unary("/boardbench.v1.Agent/Describe")(b"", timeout=30)
    version = message("DescribeResponse").FromString(described).version

    def submit(**job):
        return refusal(
            "Submit", message("SubmitRequest")(version=version, job=job).SerializeToString()
        )

    def upload(**file):
        chunk = message("FileChunk")(file=file, data=b"x").SerializeToString()
        return refusal("UploadFile", iter([chunk]), "stream_unary")

    assert "RESOURCE_EXHAUSTED" in submit(id="j", owner="x" * (16 << 20))
    assert "1 to 10000 cases" in submit(id="j", cases=[{}] * 10_001)
    assert "a job's id must be" in submit(id="../../outside", reserve_s=1)
    assert "hexadecimal" in upload(sha256="../outside", size_bytes=1)
    assert "at most 512" in upload(sha256="0" * 64, size_bytes=(512 << 30) + 1)
    assert not list(lab.root.rglob("outside*"))
    for number in range(64):
        assert submit(id=f"j{number}", owner=f"user{number}", reserve_s=60) is None
    assert "already has 64 jobs" in submit(id="more", reserve_s=60)
    lab.call("reserve", "a", "--release", "--force")
    lab.run(TINY_SUITE)
