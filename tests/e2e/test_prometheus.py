"""The metrics, the alert rules and the dashboard, in Debian's Prometheus."""

import http.client
import json
import re
import stat
import subprocess
import urllib.parse
from contextlib import closing
from types import SimpleNamespace

import pytest
from constructed_boards import Board
from harness import SANITIZED, SOURCE, TINY_SUITE, Lab, wait_until
from serving import serve

TOOLS = SOURCE / "build/prometheus/usr/bin"
MONITORING = SOURCE / "deploy/monitoring"
DAY_S = 86400
ODD_NAME = 'größe "a\\b" {x=1},'

needs_prometheus = pytest.mark.skipif(
    SANITIZED or not (TOOLS / "promtool").exists(),
    reason="the time would go to Prometheus" if SANITIZED else "`./dev test` fetches Prometheus",
)


def promtool(*arguments, text=""):
    command = [TOOLS / "promtool", *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def series(text, name):
    """As {labels: value}."""
    return {k: float(v) for k, v in re.findall(rf"^boardbench_{name}{{(.*)}} (.*)$", text, re.M)}


class Prometheus:
    def __init__(self, lab, port):
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(MONITORING / "alerts.yml")],
            "scrape_configs": [
                {"job_name": "boardbench", "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
            ],
        }
        flags = ["--config.file", lab.write("prometheus.yml", json.dumps(config))]
        flags += ["--storage.tsdb.path", lab.root / "tsdb", "--web.listen-address=127.0.0.1:0"]
        log = lab.root / "prometheus.log"
        with log.open("w") as errors:
            process = lab.spawn([TOOLS / "prometheus", *flags], stderr=errors)

        def ready():
            assert process.poll() is None, log.read_text()
            return "Server is ready" in log.read_text()

        wait_until(ready, "Prometheus to start")
        self.address = re.search(r'"Listening on" address=(\S+)', log.read_text())[1]
        self.moment = {}

    def settle_on(self, *selectors):
        """Queries are then of a scrape that has these, since a later one may time out."""
        all_there = " and on () ".join(f"timestamp({selector})" for selector in selectors)
        self.moment = {"time": wait_until(lambda: self.query(all_there), all_there)[()]}

    def ask(self, path, parameters):
        with closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request("GET", f"/api/v1/{path}?{urllib.parse.urlencode(parameters)}")
            answer = json.load(connection.getresponse())
        assert answer["status"] == "success", answer
        return answer["data"]

    def query(self, expression, *labels, now=False):
        """As {the values of those labels: value}."""
        parameters = {"query": expression} | ({} if now else self.moment)
        return {
            tuple(found["metric"].get(label) for label in labels): float(found["value"][1])
            for found in self.ask("query", parameters)["result"]
        }


def timed_case(name, script):
    """It prints its own time, which is a little different in each round."""
    count = 'echo >>"$0"; echo "took $(' + script + ').00$(($(wc -l <"$0") % 6))"'
    return (
        f'[[case]]\nname = {json.dumps(name)}\nworkload = "command"\nruns = 1\ntime = "t"\n'
        f"command = {json.dumps(['sh', '-c', 'set -e; ' + count, 'rounds'])}\n"
        'metrics.t = "took ([0-9.]+)"\n'
    )


@pytest.fixture(scope="module")
def scraped(tmp_path_factory):
    """Six runs, of which the first and the last are nights. One board of two is down."""
    with Lab(tmp_path_factory.mktemp("scraped")) as lab:
        board = Board(lab.root / "board", "nano-jp4")
        board.set("sys/class/thermal/thermal_zone0/temp", 61500)
        lab.add_agent("nano", "--root", board.root, "--allow-commands")
        lab.enroll("pi", lab.reserve_port())
        names = {"slower": "slower", ODD_NAME: "faster", "breaks": "breaks"}
        cases = [timed_case(name, f"head {lab.root}/{file}") for name, file in names.items()]
        suite = lab.write("s.toml", "min_rounds = 6\nmax_rounds = 6\n" + "".join(cases))
        with serve(lab) as page:
            prometheus = Prometheus(lab, page.port)
            for run, (slower, faster) in enumerate(["14", "14", "14", "14", "22", "22"]):
                lab.write("slower", slower)
                lab.write("faster", faster)
                lab.write("breaks", "1" if run < 5 else "no number")
                command = "nightly" if run in (0, 5) else "run"
                lab.call(command, suite, "--on", "nano", code=3 if run == 5 else 0)
            prometheus.settle_on(
                'boardbench_nightly_outcome{outcome="regressed"}',
                'boardbench_board_serious_findings{device="nano"}',
                'boardbench_board_up{device="pi"}',
                'boardbench_result_status{status="failed"}',
            )
            results = json.loads(lab.call("report", "--format", "json").stdout)
            yield SimpleNamespace(lab=lab, page=page, prometheus=prometheus, run=results)


@needs_prometheus
def test_promtool_accepts_both_outputs_and_they_agree(scraped):
    served = scraped.page.get("/metrics").text
    reported = scraped.lab.call("report", "--format", "prometheus").stdout
    for text in served, reported:
        promtool("check", "metrics", text=text)
    of_results = re.compile("^boardbench_(?:result|change|regression)_.*", re.M)
    assert of_results.findall(served) == of_results.findall(reported) != []
    assert series(reported, "board_up") == {'device="nano"': 1}
    assert series(reported, "board_temperature_celsius") == {'device="nano"': 61.5}


@needs_prometheus
def test_the_scraped_values_are_those_of_results_json(scraped):
    query, results = scraped.prometheus.query, scraped.run["results"]
    assert [result["status"] for result in results] == ["ok", "ok", "failed"]
    labels = "device", "case", "case_id"
    by_labels = {(r["device"], r["label"], r["case_id"]): r for r in results}
    for figure in "median", "ci_low", "ci_high":
        assert query(f"boardbench_result_{figure}_seconds", *labels) == {
            key: r[f"{figure}_s"] for key, r in by_labels.items() if r["status"] == "ok"
        }
    assert query("boardbench_result_status", *labels, "status") == {
        (*key, r["status"]): 1 for key, r in by_labels.items()
    }
    assert query("boardbench_result_timestamp_seconds", *labels) == dict.fromkeys(
        by_labels, scraped.run["started_unix_s"]
    )
    history = json.loads(scraped.lab.call("history", "--json").stdout)["history"]
    changes = query("boardbench_change_ratio", "case")
    assert changes == {
        (case["label"],): change["ratio"] for case in history for change in case["change_points"]
    }
    assert changes == pytest.approx({("slower",): 2, (ODD_NAME,): 0.5}, rel=0.01)


@needs_prometheus
def test_the_boards_are_as_they_say(scraped):
    query = scraped.prometheus.query
    assert query("boardbench_board_up", "device") == {("nano",): 1, ("pi",): 0}
    assert query("boardbench_board_temperature_celsius", "device") == {("nano",): 61.5}
    assert query("boardbench_board_throttled", "device") == {("nano",): 0}


@needs_prometheus
def test_the_rules_find_the_scraped_troubles_and_no_others(scraped):
    def alerts():
        return set(scraped.prometheus.query("ALERTS", "alertname", "device", "case", now=True))

    expected = {
        ("BoardbenchBoardDown", "pi", None),
        ("BoardbenchRegression", "nano", "slower"),
        ("BoardbenchNightlyRegression", None, None),
    }
    wait_until(lambda: alerts() == expected, f"the alerts {expected}")
    for name in re.findall(r"boardbench_\w+", (MONITORING / "alerts.yml").read_text()):
        assert scraped.prometheus.query(name), name


@needs_prometheus
def test_each_alert_fires_when_it_should_and_only_then():
    promtool("check", "rules", "--lint-fatal", MONITORING / "alerts.yml")
    tests = SOURCE / "tests/e2e/alerts_test.yml"
    promtool("test", "rules", tests)
    for alert in re.findall(r"alert: (\w+)", (MONITORING / "alerts.yml").read_text()):
        assert alert in tests.read_text()


@needs_prometheus
@pytest.mark.parametrize("choice", ["allValue", "one"])
def test_every_query_of_the_dashboard_returns_data(scraped, choice):
    dashboard = json.loads((MONITORING / "dashboard.json").read_text())
    source, *variables = dashboard["templating"]["list"]
    assert (source["type"], source["query"]) == ("datasource", "prometheus")
    chosen = {}

    def filled(expression):
        return re.sub(r"\$(\w+)", lambda name: chosen[name[1]], expression)

    for variable in variables:
        match, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        values = scraped.prometheus.ask(f"label/{label}/values", {"match[]": filled(match)})
        wanted = {"device": "nano", "case": "slower"}.get(label, f"127.0.0.1:{scraped.page.port}")
        assert wanted in values
        chosen[variable["name"]] = variable.get(choice, wanted)
    for part in variables + dashboard["panels"]:
        assert part["datasource"]["uid"] == "${" + source["name"] + "}"
    for panel in dashboard["panels"]:
        assert panel["targets"]
        for target in panel["targets"]:
            assert scraped.prometheus.query(filled(target["expr"])), target


def test_scrapes_follow_imports_and_prunes_and_forget_what_is_long_gone(lab, other_lab):
    run = other_lab.run(TINY_SUITE).json

    def bring(device, days_ago):
        started = run["started_unix_s"] - days_ago * DAY_S
        copy = json.loads(json.dumps(run).replace('"local"', json.dumps(device)))
        copy |= {"run_id": f"run-of-{device}", "started_unix_s": started}
        lab.call("import", lab.write("r.json", json.dumps(copy)))

    def devices():
        labels = series(page.get("/metrics").text, "result_median_seconds")
        return [label.split('"')[1] for label in labels]

    with serve(lab) as page:
        assert devices() == []
        bring("sold", 31)
        assert devices() == ["sold"]
        bring("kept", 29)
        bring("wrong-clock", -400)
        assert devices() == ["kept", "sold", "wrong-clock"]
        bring("today", 0)
        assert devices() == ["kept", "today", "wrong-clock"]
        lab.call("prune", "run-of-today")
        assert devices() == ["kept", "sold", "wrong-clock"]
        later = [run | {"run_id": f"later-{i}"} for i in range(60)]
        lab.call("import", *(lab.write(f"{one['run_id']}.json", json.dumps(one)) for one in later))
        assert devices() == ["kept", "local", "wrong-clock"]
        lab.call("prune", "run-of-kept")
        assert devices() == ["local", "wrong-clock"]

        lab.write("lab/nights/damaged.json", "{")
        (lab.dir / "results.db").write_bytes(b"no database" * 1000)
        assert series(page.get("/metrics").text, "source_readable") == {
            'source="fleet"': 1,
            'source="nights"': 0,
            'source="store"': 0,
        }


def test_another_machines_results_are_not_taken_for_those_of_its_namesake(lab):
    suite = 'min_rounds = 6\nmax_rounds = 6\n[[case]]\nworkload = "command"\nruns = 1\n'
    suite += "command = ['echo', 'took 1']\ntime = 'took'\nmetrics.took = 'took (\\d+)'\n"
    own = [lab.run(suite).json for _ in range(4)][-1]

    def bring(name, count=3, **facts):
        for number in range(count):
            copy = json.loads(json.dumps(own)) | {"run_id": f"{name}-{number}"}
            copy["devices"][0]["facts"] |= facts
            for one in copy["results"][0]["rounds"]:
                one |= {"median_s": 3, "samples_s": [3]}
            lab.call("import", lab.write("r.json", json.dumps(copy)))

    def figures(text):
        names = "result_median_seconds", "change_ratio"
        return [list(series(text, name).values()) for name in names]

    with serve(lab) as page:
        # More than a history holds.
        bring("host", 51, hostname="elsewhere")
        bring("hardware", cpu="Another")
        assert figures(page.get("/metrics").text) == [[1], []]
        own = lab.run(suite).json
        assert figures(lab.call("report", "--format", "prometheus").stdout) == [[1], []]
        bring("here")
        assert figures(page.get("/metrics").text) == [[3], [3]]


def test_a_textfile_is_readable_by_all_and_replaced_whole(lab):
    path = lab.root / "collector/lab.prom"
    inodes = set()
    for _ in range(2):
        run = lab.run(TINY_SUITE)
        lab.call("report", "--out", path, umask=0o077)
        medians = series(path.read_text(), "result_median_seconds")
        assert list(medians.values()) == [run.results[0]["median_s"]]
        assert stat.S_IMODE(path.stat().st_mode) == 0o644
        inodes.add(path.stat().st_ino)
    assert len(inodes) == 2
    assert list(path.parent.iterdir()) == [path]
