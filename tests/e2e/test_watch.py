"""`watch`, beside runs that it must show and not touch."""

import contextlib
import fcntl
import json
import os
import pty
import re
import signal
import struct
import termios
import time

from constructed_boards import Board
from google.protobuf import message_factory
from harness import (
    BIN,
    ENDLESS_SUITE,
    PATIENCE_S,
    TINY_CASE,
    Gate,
    descendants,
    is_alive,
    wait_until,
)
from relay import agent_service, connect
from serving import serve

HOTTEST = "sys/class/thermal/thermal_zone0/temp"
EIGHT_ROUNDS = "min_rounds = 8\nmax_rounds = 8\n" + TINY_CASE
FIGURES = ("case_id", "status", "median_s", "ci_low_s", "ci_high_s")


class Watch:
    def __init__(self, lab, *arguments):
        self.log = lab.new_path("watch")
        with self.log.open("w") as log:
            command = [BIN / "boardbench", "watch", *arguments]
            self.process = lab.spawn(command, stdout=log, stderr=log)

    def wait_for(self, pattern):
        def shown():
            over = self.process.poll() is not None
            found = re.search(pattern, self.log.read_text(), re.MULTILINE)
            assert found or not over, self.log.read_text()
            return found

        wait_until(shown, pattern)

    def finish(self):
        assert self.process.wait(PATIENCE_S) == 0, self.log.read_text()
        return self.log.read_text()


def look(lab, *arguments, code=0):
    return json.loads(lab.call("watch", "--json", *arguments, code=code).stdout)


def detach(lab, suite, *arguments):
    return json.loads(lab.run(suite, "--detach", "--json", *arguments).stdout)["run_id"]


def figures(results):
    return [[result[key] for key in FIGURES] for result in results]


def glance(lab, agent, **wishes):
    method = agent_service().methods_by_name["Describe"]
    request = message_factory.GetMessageClass(method.input_type)(want_glance=True, **wishes)
    with connect(agent, lab.dir / "keys", "coordinator") as channel:
        call = channel.unary_unary("/boardbench.v1.Agent/Describe")
        answer = call(request.SerializeToString(), timeout=PATIENCE_S)
    return message_factory.GetMessageClass(method.output_type).FromString(answer)


def test_a_lab_that_does_not_exist_has_nothing_in_progress_and_is_not_made(lab):
    assert lab.call("watch").stdout == "No run is in progress.\n"
    assert '"nightly" names no' in lab.call("watch", "nightly", code=2).stderr
    assert not lab.dir.exists()


def test_watchers_come_and_go_and_the_owner_gets_every_round(lab):
    gate = Gate(lab)
    board = Board(lab.root / "board", "nano-jp4")
    lab.add_agent("quick")
    slow = lab.add_agent("slow", "--root", board.root, "--runner", gate.runner)
    guest = f"--lab={lab.root / 'guest'}"
    lab.call("grant", "guest", "--out", lab.root / "guest")
    run = lab.start_run(EIGHT_ROUNDS, "--label", "night")
    run.wait_for("slow: measuring")
    queued = detach(lab, EIGHT_ROUNDS, "--on", "slow")

    interrupted, killed, own = (Watch(lab, "night") for _ in range(3))
    foreign = Watch(lab, guest)
    # In the middle of a round.
    wait_until(lambda: gate.rounds() == 4, "the held round")
    board.set(HOTTEST, 88000)
    for watch in (interrupted, killed, own):
        watch.wait_for(r"^slow: vector_add.*: running, .* from \d rounds?$")
        watch.wait_for(r"^quick: collected$")
    foreign.wait_for(rf"^{queued} on slow: place 1 in the queue, .*; behind run \S+ of ")
    interrupted.process.send_signal(signal.SIGINT)
    killed.process.kill()
    assert "Nothing was cancelled" in interrupted.finish()

    wait_until(lambda: look(lab, guest)["devices"][1].get("max_temp_c") == 88, "a new reading")
    seen = look(lab, guest)
    first, second = sorted(seen["runs"], key=lambda run: run["run_id"] == queued)
    (part,) = first["devices"]
    assert (part["state"], part["place"], part["results"][0]["rounds"]) == ("running", 0, 3)
    assert part["case_id"] == part["results"][0]["case_id"]
    assert "remaining_s" in part
    assert (second["devices"][0]["place"], second["in_this_lab"]) == (1, False)
    assert not (lab.root / "guest/results.db").exists()

    slow.process.kill()
    own.wait_for(r"^slow: down; ")
    gate.open()
    slow.start()
    assert [len(result["rounds"]) for result in run.finish().results] == [8, 8]
    assert f"`boardbench report {run.json['run_id']}` shows it" in own.finish()
    assert f"In the lab that started it, `boardbench resume {queued}`" in foreign.finish()

    (stored,) = look(lab, "night")["runs"]
    assert [part["state"] for part in stored["devices"]] == ["collected"] * 2
    assert figures(part["results"][0] for part in stored["devices"]) == figures(run.results)
    assert f"Run {queued} waits to be collected" in lab.call("watch").stdout
    (waiting,) = look(lab, guest, queued[:-1])["runs"][0]["devices"]
    collected = json.loads(lab.call("resume", queued, "--json").stdout)
    assert waiting["state"] == "finished"
    assert figures(waiting["results"]) == figures(collected["results"])
    assert "--on" in lab.call("watch", queued, "--on", "quick", code=2).stderr

    slow.process.kill()
    assert "Nothing is known of slow" in lab.call("watch", code=1).stdout


def test_a_detached_run_on_local_is_seen_to_its_end_and_from_another_lab(lab, other_lab):
    gate = Gate(lab)
    run_id = detach(lab, gate.suite)
    own = Watch(lab, "latest")
    other_lab.environment["BOARDBENCH_BOARD_LOCK"] = lab.environment["BOARDBENCH_BOARD_LOCK"]
    foreign = Watch(other_lab)
    own.wait_for(r"^local: held: running, .* from \d rounds?$")
    foreign.wait_for(r"^local: running")
    gate.open()
    assert f"Run {run_id} has ended; `boardbench resume {run_id}` collects it" in own.finish()
    assert re.search(r"^local +ended", foreign.finish(), re.MULTILINE)

    socket_folder = (lab.dir / "local" / run_id / "address").read_text()
    wait_until(lambda: not os.path.exists(socket_folder), "the agent to leave")
    (part,) = look(lab, run_id)["runs"][0]["devices"]
    collected = json.loads(lab.call("resume", "--json").stdout)
    assert figures(part["results"]) == figures(collected["results"])


def test_watching_does_not_keep_the_agent_of_a_killed_coordinator_alive(lab):
    run = lab.start_run(ENDLESS_SUITE)
    run.wait_for("measuring")
    master, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 12, 60, 0, 0))
    environment = lab.environment | {"TERM": "xterm", "NO_COLOR": "1"}
    watch = lab.spawn(
        [BIN / "boardbench", "watch"], stdout=terminal, stderr=terminal, env=environment
    )
    os.close(terminal)
    shown = b""
    deadline = time.monotonic() + PATIENCE_S
    with contextlib.suppress(OSError), open(master, "rb", buffering=0) as screen:
        while time.monotonic() < deadline and (chunk := screen.read(4096)):
            shown += chunk
            if "±".encode() in shown:
                run.process.kill()
    assert watch.wait(PATIENCE_S) == 0
    *frames, last = re.split(r"\r\x1b\[\d+A \x1b\[J\r", shown.decode())
    assert any(re.search(r"local +running +\d.* 0/1 +vector_add", frame) for frame in frames)
    assert max(len(line) for frame in frames for line in frame.splitlines()) < 60
    assert "is incomplete; `boardbench resume" in last


def test_during_a_job_a_glance_reads_nothing_on_its_host_and_has_no_secret(lab):
    gate = Gate(lab)
    agents = []
    runtimes = lab.write("runtimes/probe.py", f"open({str(lab.root / 'tried')!r}, 'w')").parent
    for name in ("working", "beside"):
        board = Board(lab.root / name, "nano-jp4")
        flags = ("--root", board.root, "--no-telemetry", "--allow-commands")
        environment = {"BOARDBENCH_RUNTIMES": str(runtimes)}
        agents.append(
            (board, lab.add_agent(name, *flags, share_board=False, environment=environment))
        )
    idle = glance(lab, agents[0][1], want_checkup=True)
    assert idle.facts.board == "Jetson Nano"
    assert idle.glance.reading.max_temp_c == idle.checkup.reading.max_temp_c > 0
    assert not idle.checkup.outside_runtimes
    assert not (lab.root / "tried").exists()

    lab.environment["TOKEN"] = "hunter2hunter2"
    leak = (
        '[[case]]\nname = "leak"\nworkload = "command"\nsecrets = ["TOKEN"]\n'
        'command = ["sh", "-c", "echo is $TOKEN >&2; exit 1"]\n'
    )
    run = lab.start_run(gate.suite + leak, "--on", "working")
    wait_until(
        lambda: gate.runner.with_suffix(".rounds").exists() and gate.rounds() == 4, "a round"
    )
    for board, agent in agents:
        board.set(HOTTEST, 99000)
        busy = glance(lab, agent, want_checkup=True)
        assert not busy.HasField("facts")
        assert not busy.HasField("checkup")
        assert busy.glance.reading.max_temp_c != 99
    busy = glance(lab, agents[0][1])
    assert b"is " in busy.glance.jobs[0].cases[1].reason
    assert b"hunter2" not in busy.SerializeToString()
    gate.open()
    run.finish(1)
    wait_until(lambda: glance(lab, agents[1][1]).glance.reading.max_temp_c == 99, "an idle reading")


def test_the_lookout_follows_the_fleet_past_a_board_that_hangs(lab):
    scratch = lab.root / "tmp"
    scratch.mkdir()
    with serve(lab, env=lab.environment | {"TMPDIR": str(scratch)}) as page:

        def up():
            found = re.findall(
                r'^boardbench_board_up{device="(\w+)"} (\d)',
                page.get("/metrics").text,
                re.MULTILINE,
            )
            return dict(found)

        assert up() == {"local": "1"}
        (examiner,) = wait_until(lambda: descendants(page.process.pid), "an agent for local")
        wait_until(lambda: 'findings{device="local"}' in page.get("/metrics").text, "a checkup")
        assert not lab.dir.exists()
        lab.enroll("hangs", lab.reserve_port(listen=True))
        lab.add_agent("new")
        assert "local" not in wait_until(lambda: (seen := up()).get("new") == "1" and seen, "new")
        assert not is_alive(examiner)
        assert not list(scratch.iterdir())
