"""The pages of `boardbench serve`, over plain HTTP and in a real browser."""

import contextlib
import html
import json
import re
import subprocess
from urllib.parse import quote

import pytest
from browser import WHY_NO_BROWSER, Browser
from constructed_boards import Board
from harness import BIN, ENDLESS_SUITE, SANITIZED, TINY_CASE, TINY_SUITE, Gate, Lab, wait_until
from serving import serve

needs_browser = pytest.mark.skipif(
    SANITIZED or bool(WHY_NO_BROWSER), reason=WHY_NO_BROWSER or "the time would go to Chromium"
)

NIGHTS = 12
# From this night on, the first device takes half as long again.
SLOW_NIGHT = 7
HOSTILE = "a/b?c=<img src=x onerror=alert(1)>&\"'#%2F"
SECRET = "zq81-wuv7"


def make_up(*shape):
    command = [BIN.parent / "tests/make_up_run", "json", *shape]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def store(lab, *runs):
    files = [lab.write(run["run_id"] + ".json", json.dumps(run)) for run in runs]
    lab.call("import", *files)


def night(number):
    run = make_up("devices=2", "cases=3")
    started = run["started_unix_s"] + 86400 * number
    for result in run["results"]:
        slow = number >= SLOW_NIGHT and result["device"] == run["devices"][0]["name"]
        factor = (1.5 if slow else 1) * (1 + number % 3 / 500)
        for one in result.get("rounds", []):
            one["median_s"] *= factor
            one["samples_s"] = [factor * sample for sample in one["samples_s"]]
    return run | {
        "run_id": f"night-{number:02}",
        "label": "fix/slow start" if number == 3 else "nightly",
        "git_commit": f"c0ffee{number:02}".ljust(40, "0"),
        "started_unix_s": started,
        "finished_unix_s": started + 600,
    }


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """A served lab of made-up nights, after a run of hostile names. No test changes it."""
    with Lab(tmp_path_factory.mktemp("archive")) as lab:
        hostile = make_up("devices=2", "cases=16", "failures", "hostile")
        store(lab, hostile | {"run_id": "hostile", "label": HOSTILE})
        store(lab, *map(night, range(NIGHTS)))
        with serve(lab) as page:
            yield lab, page


@pytest.fixture(scope="module")
def chromium():
    with Browser() as made:
        yield made


@pytest.fixture
def browser(chromium):
    chromium.emulate()
    return chromium


def words(answer):
    """What a page says under its bar."""
    main = answer.text.partition("<main>")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", main)).split())


def links(answer, start):
    found = map(html.unescape, re.findall(r'href="([^"]*)"', answer.text))
    return list(dict.fromkeys(link for link in found if link.startswith(start)))


def run_ids(answer):
    return [link.removeprefix("/runs/") for link in links(answer, "/runs/")]


def wait_to_see(browser, selector, pattern):
    def seen():
        # The page may be loading anew.
        with contextlib.suppress(RuntimeError):
            return re.search(pattern, "\n".join(browser.texts(selector)))

    return wait_until(seen, f"{pattern!r} in {selector}")


@needs_browser
def test_a_run_and_a_board_are_followed_without_a_reload(lab, browser):
    allowed = lab.write("allowed", "2")
    runner = lab.runner_with(f'until [ "$round" -le "$(cat {allowed})" ]; do sleep 0.05; done')
    lab.add_agent("worker", "--runner", runner)
    lab.add_agent("hot", "--root", Board(lab.root / "pi", "pi-5").root)
    flaky = lab.add_agent("flaky")
    with serve(lab) as page, Browser() as home:
        wait_until(lambda: 'id="doctor-hot"' in page.get("/").text, "the doctor's findings")
        home.load(page.url)
        wait_to_see(home, ".lead", "All 3 boards are up")
        assert re.search(r"hot\s+idle\s+85 °C", "\n".join(home.texts("#boards tr")))
        home.click("#doctor-hot summary")

        suite = "min_rounds = 6\nmax_rounds = 6\n" + TINY_CASE
        run = lab.start_run(suite, "--on", "worker", "--label", HOSTILE)
        flaky.process.kill()
        flaky.process.wait()
        wait_to_see(home, ".lead", "is down: flaky")
        wait_to_see(home, "#open", re.escape(HOSTILE) + r"[\s\S]*1 running")
        assert re.match(r"flaky\s+unreachable\s+\w+", home.texts("#boards tbody tr")[0])
        assert home.evaluate("document.title").startswith("(1 down)")

        flaky.start()
        browser.load(page.url)
        browser.follow("#open a")
        wait_to_see(browser, "#estimates tbody", r"vector_add.*\t2\t")
        allowed.write_text("4")
        home.evaluate("getSelection().selectAllChildren(document.querySelector('.lead'))")
        wait_to_see(home, "#stale", "Paused while text is selected")
        home.evaluate("getSelection().removeAllRanges()")
        wait_to_see(browser, "#estimates tbody", r"vector_add.*\t4\t")
        assert browser.loads == 2
        allowed.write_text("6")
        run.finish()
        wait_to_see(home, ".lead", "All 3 boards are up")
        wait_to_see(home, "#latest", "1 of 1 ok")
        wait_to_see(browser, "#results", "vector_add")
        assert browser.evaluate("location.pathname") == "/runs/" + run.json["run_id"]
        assert browser.problems == home.problems == []

        # The rows have moved twice meanwhile.
        assert home.evaluate("document.activeElement.closest('[open]')?.id") == "doctor-hot"
        assert home.texts("#stale") == [""]
        page.process.kill()
        page.process.wait()
        wait_to_see(home, "#stale", "The server does not answer")
        assert home.loads == 1


@needs_browser
def test_two_runs_are_compared_by_clicking(archive, browser):
    lab, page = archive
    browser.load(page.url + "/runs")
    browser.click("[name=old][value=night-02]")
    browser.click("[name=new][value=night-09]")
    browser.follow("button.go")
    assert set(browser.evaluate("location.search")[1:].split("&")) == {
        "old=night-02",
        "new=night-09",
    }
    printed = lab.call("compare", "night-02", "night-09").stdout.splitlines()
    rows = [
        line.split() for line in printed if re.search(r"\d%\s+(slower|same|inconclusive)", line)
    ]
    assert [row.split() for row in browser.texts("tbody tr")] == rows
    assert browser.texts(".lead") == [printed[-1].partition(".")[0] + "."]
    assert len(rows) == 6 and printed[-1].startswith("3 slower")
    browser.type("[name=fail_above]", "10%")
    browser.follow("button.go")
    assert browser.texts(".lead")[0].startswith("Failed: 3 cases slower by more than 10%")
    assert browser.problems == []


@needs_browser
def test_hostile_names_stay_text_and_every_page_fits_a_phone(archive, browser):
    _, page = archive
    run = quote(HOSTILE, safe="")
    cases = links(page.get("/history?q=script"), "/history?case=")
    browser.emulate(width=390, dark=True)
    for path in (
        *("/?q=" + run, "/runs", "/runs?q=" + run, "/runs/" + run, "/history", *cases[:2]),
        f"/compare?old={run}&new={run}",
    ):
        browser.load(page.url + path)
        shown = browser.evaluate(
            "document.body.innerText + document.querySelector('[name=q]')?.value"
        )
        assert HOSTILE in shown or '<script>alert("x")</script>' in shown, path
        assert browser.evaluate("document.querySelectorAll('main :is(img, script)').length") == 0
        assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert browser.problems == []
    browser.load(page.url + "/runs?q=" + run)
    browser.follow("tbody th a")
    assert HOSTILE in browser.texts("header")[0]
    assert browser.evaluate("document.querySelector('th button') !== null"), "its script has run"
    browser.click(".site summary")
    assert "results.json" in browser.texts(".site menu")[0]
    browser.follow(".site [href='/history']")
    assert browser.texts("h1") == ["History"]


def test_a_run_has_its_report_and_downloads_as_report_gives_them(archive):
    lab, page = archive
    shown = page.get("/runs/night-09")
    downloads = links(shown, "/runs/night-09?format=")
    assert {"csv", "html", "json", "prometheus"} <= {link.split("=")[1] for link in downloads}
    for link in downloads:
        command = [BIN / "boardbench", "report", "night-09", "--format", link.split("=")[1]]
        written = subprocess.run(command, env=lab.environment, check=True, capture_output=True)
        download = page.get(link)
        assert download.body == written.stdout, link
        assert re.match(r'attachment; filename="night-09-', download.headers["Content-Disposition"])
    assert words(shown) == words(page.get("/runs/night-09?format=html"))
    assert "change point" in words(shown)


def test_other_names_lead_to_an_address_that_stays_the_same(archive):
    _, page = archive
    for path, lasting in {
        "/runs/latest": "/runs/night-11",
        "/runs/nightly~1?format=csv": "/runs/night-10?format=csv",
        "/runs/fix/slow%20start": "/runs/night-03",
        "/runs/fix%2Fslow%20start": "/runs/night-03",
        "/runs/c0ffee05": "/runs/night-05",
        "/compare?old=latest~1&new=latest": "/compare?old=night-10&new=night-11",
    }.items():
        assert page.get(path, 302).headers["Location"] == lasting


def test_runs_are_found_by_label_commit_case_and_board(archive):
    _, page = archive
    board = night(0)["devices"][0]["name"]
    assert run_ids(page.get(f"/runs?q={board}+c0ffee05")) == ["night-05"]
    assert run_ids(page.get("/runs?q=SLOW+fix")) == ["night-03"]
    assert run_ids(page.get("/runs?q=c0ffee05")) == ["night-05"]
    assert len(run_ids(page.get("/runs?q=matmul"))) == NIGHTS + 1
    assert run_ids(page.get("/runs?q=script")) == ["hostile"]
    assert run_ids(page.get("/runs?q=nightly&before=4")) == ["night-01", "night-00"]
    assert "No run matches" in words(page.get("/runs?q=nothing"))


def test_a_change_point_leads_to_its_run_and_its_comparison(archive):
    lab, page = archive
    case = night(0)["cases"][0]["case_id"]
    everywhere = f"/history?case={case}"
    slow, calm = everywhere + "&device=alpha-1", everywhere + "&device=beta-1"
    assert {everywhere, slow} <= set(links(page.get("/history?q=ALPHA-1+matmul"), "/history?"))
    assert {slow, calm} <= set(links(page.get(everywhere), everywhere))
    change = re.search("Change point: (.*)", lab.call("history", case).stdout)[1]
    for shown in page.get(everywhere), page.get(slow):
        assert change in words(shown)
        assert links(shown, "/compare?") == ["/compare?old=night-06&new=night-07"]
        assert run_ids(shown)[0] == "night-07"
    assert page.get(slow).text.count("<svg") == 1
    assert len(run_ids(page.get(slow))) == NIGHTS
    assert f"No change point in {NIGHTS} runs" in words(page.get(calm))
    assert links(page.get(slow + "&last=4"), slow) == [slow + "&last=8"]


def test_a_name_is_never_a_path_and_a_mistake_is_explained(archive):
    lab, page = archive
    lab.write("folder/results.json", (lab.root / "hostile.json").read_text())
    for name in "hostile.json", "folder", str(lab.root / "hostile.json"), "../lab/results.db":
        path = quote(name, safe="")
        for address in (
            *(f"/runs/{path}", f"/runs/{name}?format=json"),
            *(f"/compare?old={path}&new=latest", f"/compare?old=latest&new={path}"),
        ):
            assert "names no run" in words(page.get(address, 404))
    for address, status, why in (
        ("/results.db", 404, "no page at this address"),
        ("/history?case=none", 404, 'case "none"'),
        ("/runs/night-01?format=jsn", 400, 'did you mean "json"'),
        ("/runs/night-01?format=svg", 400, "several files"),
        ("/runs/night-01?view=progress&format=json", 400, "no format"),
        ("/runs?before=%3Cb%3E", 400, 'not "<b>"'),
        ("/history?last=100000", 400, "from 1 to 400"),
        ("/compare?new=night-01", 200, "Name the old run"),
        ("/compare?old=night-01&new=night-02&fail_above=5", 400, "such as 5%"),
    ):
        assert why in words(page.get(address, status))


def test_a_missing_lab_says_what_to_do_and_a_damaged_one_hides_its_place(lab):
    with serve(lab) as page:
        for path in "/", "/runs", "/history", "/compare":
            assert "boardbench run quick" in words(page.get(path))
        assert "boardbench run quick" in words(page.get("/runs/latest", 404))
        assert not lab.dir.exists()
        lab.write("lab/results.db", "no database " * 100)
        for shown in page.get("/"), page.get("/runs", 500), page.get("/runs/latest", 500):
            assert "results.db" in words(shown)
            assert str(lab.root) not in shown.text


def test_a_secret_that_was_stored_is_neither_shown_nor_found(lab):
    suite = (
        'min_rounds = 1\nmax_rounds = 1\n[[case]]\nname = "c"\nworkload = "command"\nruns = 1\n'
        f"command = 'true'\nenv.PLAIN = ['{SECRET}', 'other-value']\n"
    )
    earlier = json.loads(json.dumps(lab.run(suite).json).replace("PLAIN", "API_KEY"))
    assert SECRET in earlier["results"][0]["label"]
    lab.environment["BOARDBENCH_LAB"] = str(lab.root / "old")
    store(lab, earlier | {"run_id": "one"}, earlier | {"run_id": "two"})
    with serve(lab) as page:
        cases = links(page.get("/history"), "/history?case=")
        for path in "/history", *cases, "/runs/two", "/compare?old=one&new=two":
            shown = page.get(path).text
            assert SECRET not in shown and "{secret:API_KEY" in shown, path
        assert run_ids(page.get("/runs?q=API_KEY")) == ["two", "one"]
        assert "No run matches" in words(page.get("/runs?q=" + SECRET[:4]))
        assert "No case matches" in words(page.get("/history?q=" + SECRET[:4]))
    for command in ("history",), ("compare", "one", "two"), ("compare", "one.json", "two"):
        printed = lab.call(*command, code=(0, 4)).stdout
        assert SECRET not in printed and "{secret:API_KEY" in printed


def test_each_odd_state_of_a_run_is_told_as_it_is(lab):
    gate = Gate(lab)
    lab.add_agent("held", "--runner", gate.runner)
    lab.add_agent("quick")
    lost = lab.add_agent("lost", "--runner", gate.runner)
    lab.call("grant", "colleague", "--out", lab.root / "theirs")

    def detach(*arguments):
        return lab.run(TINY_SUITE, "--detach", *arguments).stdout.strip()

    waiting = detach("--on", "quick")
    killed = lab.start_run(TINY_SUITE, "--on", "held")
    wait_until(lambda: gate.runner.with_suffix(".rounds").exists(), "a round")
    killed.process.kill()
    killed.process.wait()
    orphan = json.loads(lab.call("runs", "--json").stdout)["runs"][0]["run_id"]
    foreign = detach("--on", "held", "--lab", lab.root / "theirs")
    stranded = detach("--on", "lost")
    lost.process.kill()
    lost.process.wait()
    here = lab.start_run(ENDLESS_SUITE, "--on", "local")
    here.wait_for("measuring")
    here.process.kill()
    here.process.wait()
    local = re.match(r"Run (\S+):", here.stderr)[1]

    with serve(lab) as page:

        def shows(run, *phrases):
            def shown():
                return all(one in words(page.get("/runs/" + run, None)) for one in phrases)

            wait_until(shown, phrases)

        shows(orphan, "Running on 1 board", "No coordinator follows", f"resume {orphan}")
        shows(waiting, "Done on 1 board, and not collected", f"resume {waiting}")
        shows(foreign, "Queued on 1 board", "not in this lab's store", "may also be on lost")
        shows(stranded, "is down: lost")
        shows(local, "Unfinished", f"resume {local}")
        assert "down" not in words(page.get("/runs/" + local))
        assert set(run_ids(page.get("/"))) == {orphan, waiting, foreign, stranded, local}
        page.get(f"/runs/{foreign}?format=json", 404)
        assert "stored so far" in page.get(f"/runs/{orphan}?view=report").text

        page.get(f"/runs/{waiting}?view=progress")
        lab.call("resume", waiting)
        page.get(f"/runs/{waiting}?view=progress", 302)
        assert "vector_add" in words(page.get("/runs/" + waiting))
        assert "1 of 1 ok" in words(page.get("/runs?q=" + waiting))


def test_a_case_that_is_unsupported_is_no_trouble_and_one_that_failed_is(lab):
    command = '[[case]]\nworkload = "command"\ncommand = ["false"]\n'
    lab.add_agent("pi")
    lab.run(TINY_SUITE + command, "--on", "pi", "--label", "calm")
    lab.run(TINY_SUITE + command, "--on", "local", "--label", "broken", code=1)
    with serve(lab) as page:
        calm, broken = (page.get(f"/runs?q={label}") for label in ("calm", "broken"))
    assert "1 of 2 ok 1 unsupported" in words(calm) and "tight pill" not in calm.text
    assert "unsupported" not in words(broken) and "tight pill warn" in broken.text


def test_long_lists_are_paged_and_follow_a_prune(lab):
    small = make_up("devices=1", "cases=1")
    ids = [f"run-{number:02}" for number in range(51)]
    store(lab, *(small | {"run_id": one} for one in ids))
    store(lab, make_up("devices=13", "cases=5") | {"run_id": "wide"})

    def pages(path):
        while path:
            shown = page.get(path)
            yield shown
            onward = re.search(r'href="([^"]*)">[\w ]+ →', shown.text)
            path = onward and html.unescape(onward[1])

    with serve(lab) as page:
        assert [run_ids(one) for one in pages("/runs")] == [["wide", *ids[:1:-1]], ids[1::-1]]
        rows = [
            [link for link in links(one, "/history?case=") if "device=" in link]
            for one in pages("/history")
        ]
        histories = json.loads(lab.call("history", "--json").stdout)["history"]
        assert len(rows[0]) == 50
        assert len(set().union(*rows)) == sum(map(len, rows)) == len(histories)
        everywhere = links(page.get("/history?q=matmul+cpu"), "/history?case=")[0]
        assert [one.text.count("<svg") for one in pages(everywhere)] == [12, 1]

        page.get("/runs/run-00")
        lab.call("prune", "--keep", "1")
        assert run_ids(page.get("/runs")) == ["wide"]
        assert "may have been pruned" in words(page.get("/runs/run-00", 404))
