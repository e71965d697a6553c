"""From a need to a board, on real agents with different core limits and prices."""

import json
import os
import re

import pytest
from harness import BRIEF, TINY_CASE, TINY_SUITE

CORES = sorted(os.sched_getaffinity(0))
# It gives its own time, 100 ms shared among its cores, which a busy host cannot disturb.
SHARED_WORK = """title = "Door <camera>"
budget = "10ms"
[need]
fps = 15
quantity = 500
[[case]]
name = "detector"
workload = "command"
command = ["sh", "-c", "echo took 0.$(printf %03d $((100 / $(nproc))))"]
metrics = { took = 'took ([0-9.]+)' }
time = "took"
"""


def set_prices(lab, **prices):
    path = lab.dir / "fleet.toml"
    text = re.sub(r"(?m)^(price|currency) = .*\n", "", path.read_text())
    for name, price in prices.items():
        line = f'name = "{name}"\n'
        text = text.replace(line, f'{line}price = {price}\ncurrency = "usd"\n')
    path.write_text(text)


def add_board(lab, name, cores):
    os.sched_setaffinity(0, CORES[:cores])
    try:
        lab.add_agent(name, "--allow-commands")
    finally:
        os.sched_setaffinity(0, CORES)


def ask(lab, *terms, source="latest"):
    flags = [f"--need={term}" for term in terms]
    return json.loads(lab.call("report", source, "--format=json", *flags).stdout)["decision"]


def verdicts(decision):
    return {row["device"]: row["meets"] for row in decision["rows"]}


@pytest.mark.skipif(len(CORES) < 2, reason="it needs two cores")
def test_the_choice_follows_the_need_and_todays_prices(lab):
    lab.environment.pop("OMP_NUM_THREADS", None)
    for name, cores in {"small": 1, "big": 2, "twin": 2}.items():
        add_board(lab, name, cores)
    set_prices(lab, small=35, big=80, twin=95)
    run = lab.run(SHARED_WORK)

    some = run.json["decision"]
    assert verdicts(some) == {"small": "no", "big": "yes", "twin": "yes"}
    chosen = some["recommended"]
    assert (chosen["device"], chosen["case_id"]) == ("big", run.results[0]["case_id"])
    assert (chosen["total_price"], chosen["headroom"]) == (40000, pytest.approx(20 / 15))
    assert "Buy big: at 80 USD" in run.stdout
    assert len(run.stdout.splitlines()) <= 22
    assert "<h1>Door &lt;camera&gt;</h1>" in (run.out / "report.html").read_text()
    assert some["answer"] in lab.call("report", "--format=md").stdout

    assert ask(lab, "fps=5")["recommended"]["device"] == "small"
    none = ask(lab, "fps=40")
    assert "recommended" not in none
    assert "50% short of 40 fps" in none["rows"][0]["reasons"][0]
    assert set(verdicts(ask(lab, "fps=none", "watts=10")).values()) == {"unsure"}

    set_prices(lab, small=35, big=99, twin=95)
    assert ask(lab)["recommended"]["device"] == "twin"
    set_prices(lab, small=35, big=95, twin=95)
    tie = ask(lab)
    assert {row["device"] for row in (tie["recommended"], *tie["ties"])} == {"big", "twin"}
    assert "mixed" in lab.call("report", "--need=currency=EUR", code=2).stderr

    # Another lab's boards of those names have nothing to do with it.
    lab.environment["BOARDBENCH_LAB"] = str(lab.root / "elsewhere")
    lab.call("enroll", "twin", "--address=127.0.0.1:1", "--price=1", "--out=other")
    assert ask(lab, source=str(run.out / "results.json")) == some


def test_a_run_gathers_what_its_need_takes(lab):
    run = lab.run(BRIEF + TINY_CASE.replace("1000", "1000000"), "--need=p99=100ms")
    (fast,) = run.results
    assert sum(len(each["samples_s"]) for each in fast["rounds"]) >= 1000
    assert run.json["decision"]["rows"][0]["terms"][0]["measured"]["value"] == fast["p99_s"]
    assert run.json["command"][-2:] == ["--need", "p99=100ms"]

    slow = '[[case]]\nworkload = "command"\ncommand = ["sleep", "0.11"]\n'
    run = lab.run(BRIEF + slow, "--need=p99=100ms")
    assert sum(len(each["samples_s"]) for each in run.results[0]["rounds"]) < 20
    assert "recommended" not in run.json["decision"]


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("fsp = 30", 'did you mean "fps"'),
        ("fps = -1", "above 0"),
        ("fps = nan", "above 0"),
        ("p99 = 50", "with a unit"),
        ("ttft = 2", "with a unit"),
        ("tokens_per_s = 0", "above 0"),
        ("accuracy = 90", '"90%"'),
        ("memory = 512", "with a unit"),
        ("quantity = 2.5", "whole number"),
        ('price = "$99"', "`currency`"),
        ('currency = "$"', "three letters"),
    ],
)
def test_an_impossible_need_is_refused_with_its_cause(lab, term, cause):
    in_suite = lab.run(f"{TINY_SUITE}[need]\n{term}\n", code=2).stderr
    assert ".toml:7: " in in_suite
    assert cause in in_suite
    assert cause in lab.run(TINY_SUITE, "--need", term.replace('"', ""), code=2).stderr


def test_a_need_reads_as_people_write_it(lab):
    terms = 'fps = "29.97 fps"\naccuracy = "90%"\nwatts = "7.5 W"\nmemory = "2 GiB"\np99 = "50 ms"'
    terms += '\ntokens_per_s = "7.5 tokens/s"\nttft = "1.5 s"'
    lab.run(TINY_SUITE)
    flags = [term.replace('"', "") for term in terms.split("\n")]
    assert ask(lab, *flags)["need"] == {
        "fps": 29.97,
        "accuracy": 0.9,
        "watts": 7.5,
        "memory_bytes": 2**31,
        "p99_s": 0.05,
        "tokens_per_s": 7.5,
        "ttft_s": 1.5,
    }


def test_mixed_currencies_are_refused_before_the_run(lab):
    for name in ("a", "b"):
        lab.enroll(name, "127.0.0.1:1")
    set_prices(lab, a=1, b=2)
    assert (
        "the need is in EUR and a in USD"
        in lab.run(TINY_SUITE, "--need=currency=eur", code=2).stderr
    )
    fleet = lab.dir / "fleet.toml"
    fleet.write_text(fleet.read_text().replace("usd", "GBP", 1))
    assert "currencies are mixed" in lab.run(TINY_SUITE, code=2).stderr
