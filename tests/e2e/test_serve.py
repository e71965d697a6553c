"""`serve` is safe by default, and lives beside whatever else uses the lab."""

import contextlib
import json
import os
import shutil
import sqlite3
import stat
import subprocess
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead
from pathlib import Path

import pytest
from harness import BIN, ENDLESS_SUITE, PATIENCE_S, TINY_SUITE, wait_until
from serving import serve


def listening_addresses(port):
    rows = (row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return [row[1][:8] for row in rows if row[3] == "0A" and int(row[1][9:], 16) == port]


def test_it_is_on_loopback_needs_no_lab_and_makes_none(lab):
    assert "[127.0.0.1:7480]" in lab.call("serve", "--help").stdout
    with serve(lab) as page:
        assert listening_addresses(page.port) == ["0100007F"]
        for path in ("/", "/runs", "/history", "/metrics"):
            policy = page.get(path).headers["Content-Security-Policy"]
            assert policy.startswith("default-src 'none';")
            page.get(path, 403, {"Host": f"example.com:{page.port}"})
            page.get(path, 403, {"Host": "localhost", "X-Forwarded-For": "192.0.2.1"})
            page.get(path, 405, method="POST")
        taken = lab.call("serve", "--listen", f"127.0.0.1:{page.port}", code=1)
        assert "already in use; choose another address with --listen" in taken.stderr
    assert "HOST:PORT" in lab.call("serve", "--listen", "7480", code=2).stderr
    assert "a name alone" in lab.call("serve", "--host", "https://lab.test", code=2).stderr
    assert not lab.dir.exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_of_this_machine_needs_the_token(lab):
    def status_for_nobody(page, token=""):
        ask = f"GET /runs HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
        script = f'exec 3<>/dev/tcp/127.0.0.1/{page.port}; printf %s "$0" >&3; cat <&3'
        command = ["bash", "-c", script, ask]
        return subprocess.check_output(command, user=65534, cwd="/", timeout=PATIENCE_S).split()[1]

    with serve(lab) as page:
        assert status_for_nobody(page) == b"403"
        page.get("/runs")
    with serve(lab, "--require-token") as page:
        assert status_for_nobody(page) == b"401"
        token = (lab.dir / "keys/serve.token").read_text().strip()
        assert status_for_nobody(page, token) == b"200"


def test_another_name_needs_a_token_that_lasts_and_is_never_shown(lab):
    path = lab.dir / "keys/serve.token"
    with serve(lab, "--host", "lab.test") as page:
        token = path.read_text().strip()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        wait_until(lambda: str(path) in page.log.read_text(), "a word on the token")
        assert page.get("/metrics", 401).headers["WWW-Authenticate"].startswith("Basic")
        page.get(
            "/", 200, {"Host": "lab.test", "Via": "1.1 proxy", "Authorization": f"Bearer {token}"}
        )
    assert token not in page.log.read_text()
    with serve(lab, "--require-token") as page:
        page.get("/", 401)
        page.get("/", 200, {"Authorization": "Basic " + b64encode(f"me:{token}".encode()).decode()})
    path.write_text("\n")
    refused = lab.call("serve", "--require-token", "--listen", "127.0.0.1:0", code=2)
    assert "delete it" in refused.stderr


def test_an_address_beyond_loopback_needs_the_token(lab):
    script = """
ip link set lo up
mkfifo said
"$1" serve --listen 0.0.0.0:7480 >said &
trap "kill $!; wait" EXIT
read -r _ <said
ask() { curl --noproxy '*' -so /dev/null -w '%{http_code} ' "$@" http://127.0.0.1:7480/runs; }
ask; ask -u "me:$(cat lab/keys/serve.token)"
"""
    alone = ["unshare", "--net", "--map-root-user", "bash", "-ec"]
    if not shutil.which("unshare") or subprocess.call([*alone, "hash ip curl"]) != 0:
        pytest.skip("it needs a network namespace, ip and curl")
    asking = lab.spawn([*alone, script, "-", BIN / "boardbench"], stdout=subprocess.PIPE)
    assert asking.communicate(timeout=PATIENCE_S)[0] == b"401 200 "


@contextlib.contextmanager
def kept_busy(page, paths):
    """Yields the list of the answers so far, as (path, answer)."""
    answers, over = [], threading.Event()

    def look():
        with contextlib.suppress(ConnectionError, IncompleteRead):
            while not over.wait(0.01):
                answers.extend((path, page.get(path, None)) for path in paths)

    with ThreadPoolExecutor() as pool:
        looking = pool.submit(look)
        try:
            wait_until(lambda: answers, "the first answer")
            yield answers
        finally:
            over.set()
        looking.result()


def test_it_survives_prunes_imports_and_a_killed_coordinator_and_its_own_death_harms_nothing(lab):
    lab.add_agent("nano")
    run = lab.run(TINY_SUITE)
    run_id = run.json["run_id"]
    samples = f"/runs/{run_id}?format=csv-samples"
    whole = lab.call("report", "--format", "csv-samples").stdout
    paths = ["/", "/runs?q=vector", "/history", "/metrics", f"/runs/{run_id}", samples]
    with serve(lab) as page, kept_busy(page, paths) as answers:
        for _ in range(3):
            lab.call("prune", run_id)
            page.get(samples, 404)
            lab.call("import", run.out)
            assert page.get(samples).text == whole

        endless = lab.start_run(ENDLESS_SUITE, "--label", "endless")
        wait_until(lambda: "endless" in page.get("/runs").text, "the run to begin")
        lab.wait_for_rounds(1)
        endless.process.kill()
        endless.process.wait()
        progress = page.get("/runs/endless", None).headers["Location"]
        wait_until(lambda: "boardbench resume" in page.get(progress).text, "the way to collect")

        assert page.process.poll() is None
        page.process.kill()
        page.process.wait()
    assert {answer.status for _, answer in answers} <= {200, 404}
    assert {a.text for path, a in answers if path == samples and a.status == 200} == {whole}
    with contextlib.closing(sqlite3.connect(lab.dir / "results.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert lab.call("report", run_id, "--format", "csv-samples").stdout == whole
    assert json.loads(lab.call("status", "--json").stdout)["devices"][0]["state"] == "busy"
    lab.call("cancel", "endless")
