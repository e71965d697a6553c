"""The report's page in a real browser, on made-up runs and on one that was measured."""

import re
import subprocess
from xml.etree import ElementTree

import pytest
from browser import WHY_NO_BROWSER, Browser
from harness import BIN, SANITIZED, TINY_SUITE, wait_until

pytestmark = pytest.mark.skipif(SANITIZED, reason="the time would go to Chromium")

SHAPES = {
    "lone": ("devices=1", "cases=16"),
    "few": ("devices=4", "cases=16", "failures", "days=8", "round_s=0.02"),
    "language": ("language", "devices=3", "failures"),
    "many": ("devices=28", "cases=12", "failures"),
    "hostile": ("devices=3", "cases=16", "failures", "hostile", "days=8"),
}
ROWS = "#results tbody th"
UNFOLD = "document.querySelectorAll('details').forEach(d => d.open = true)"
# Text that leaves its chart, and anything that makes the page scroll sideways.
OVERFLOWS = """[...document.querySelectorAll('svg text')].filter(text => {
    const own = text.getBoundingClientRect(), chart = text.ownerSVGElement.getBoundingClientRect();
    return own.left < chart.left - 1 || own.right > chart.right + 1 || own.bottom > chart.bottom + 1
}).map(text => text.textContent).concat(
    document.documentElement.scrollWidth > innerWidth ? ['the page'] : [])"""


def make_up(format_name, shape):
    command = [BIN.parent / "tests/make_up_run", format_name, *SHAPES[shape]]
    return subprocess.run(command, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for shape in SHAPES:
        (folder / f"{shape}.html").write_bytes(make_up("html", shape))
    return {shape: folder / f"{shape}.html" for shape in SHAPES}


@pytest.fixture(scope="module")
def chromium():
    if WHY_NO_BROWSER:
        pytest.skip(WHY_NO_BROWSER)
    with Browser() as made:
        yield made


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page must stay quiet and ask for nothing."""
    chromium.emulate()
    yield chromium
    assert chromium.problems == []
    assert chromium.requests == []


def column(browser, number):
    return browser.texts(f"#results tbody td:nth-child({number})")


def time_ratios(cells):
    """What the cells say, as time over the baseline's."""
    found = [re.match(r"([\d.]+)× (faster|slower)", cell) for cell in cells]
    return [float(m[1]) if m[2] == "slower" else 1 / float(m[1]) for m in found if m]


def test_the_browser_notices_errors_and_requests(chromium, tmp_path):
    page = tmp_path / "noisy.html"
    page.write_text("<img src='absent.png'><script>absent()</script>")
    chromium.open(page)
    assert "absent is not defined" in str(chromium.problems)
    assert chromium.requests == [(tmp_path / "absent.png").as_uri()]


@pytest.mark.parametrize("shape", SHAPES)
def test_nothing_overflows_a_desktop_or_a_phone(browser, pages, shape):
    browser.open(pages[shape])
    browser.evaluate(UNFOLD)
    assert browser.evaluate(OVERFLOWS) == []
    browser.emulate(width=360, height=740, dark=True)
    assert browser.evaluate(OVERFLOWS) == []
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 26)"


def test_the_first_screen_has_the_winner_a_picture_and_the_failures(browser, pages):
    browser.open(pages["few"])
    assert re.search(r"on beta-1 is .*× faster .*95% interval", browser.texts(".lead")[0])
    assert "out of memory" in browser.texts(".trust")[0]
    for selector in (".lead", ".picture", ".trust"):
        bottom = f"document.querySelector('{selector}').getBoundingClientRect().bottom"
        assert browser.evaluate(bottom) <= 768, selector


def test_a_heading_sorts_up_then_down_then_back(browser, pages):
    browser.open(pages["few"])
    at_first = browser.texts(ROWS)
    unsorted = time_ratios(column(browser, 4))
    assert unsorted != sorted(unsorted)
    for descending in (False, True):
        browser.click("#results th:nth-child(4) button")
        assert time_ratios(column(browser, 4)) == sorted(unsorted, reverse=descending)
        assert "×" not in column(browser, 4)[-1]
    browser.click("#results th:nth-child(4) button")
    assert browser.texts(ROWS) == at_first
    browser.click("#results th button")
    sizes = [row for row in browser.texts(ROWS) if row.startswith("matmul cpu")]
    assert sizes == [f"matmul cpu n={n}" for n in (16, 32, 256)]


def test_filters_narrow_cases_devices_and_kinds_of_cell(browser, pages):
    browser.open(pages["few"])
    browser.type("[name=cases]", "CUDA vector, int8 96")
    assert browser.texts(ROWS) == ["vector_add cuda n=4000000", "classifier int8 96x96"]
    assert browser.texts("output")[0].startswith("2 of 16 cases")
    browser.type("[name=cases]", " ")
    browser.type("[name=devices]", "made-up alpha")
    assert browser.texts("#results thead th > button > span") == ["Case", "alpha-1"]
    browser.evaluate(
        "const kind = document.querySelector('[name=kind]'); kind.selectedIndex = 4;"
        "kind.dispatchEvent(new Event('input', {bubbles: true}))"
    )
    assert browser.texts(ROWS) == ["vector_add cpu n=4000000"]
    assert browser.texts("#results td") == ["failed"]


def test_a_large_fleet_has_a_row_for_each_device_and_sorts_by_a_case(browser, pages):
    browser.open(pages["many"])
    browser.type("[name=cases]", "matmul cuda")
    assert len(browser.texts(ROWS)) == 25
    browser.evaluate("document.querySelector('#results .scroll').scrollTop = 1e6")
    wait_until(lambda: len(browser.texts(ROWS)) == 28, "the last rows")
    browser.type("[name=devices]", "alpha")
    for _ in range(2):
        browser.click("#results th:nth-child(3) button")
    assert len(browser.texts(ROWS)) == 7
    assert browser.texts(ROWS)[0] == "alpha-3"
    browser.click("#results tbody tr:not([hidden]) a")
    (card,) = browser.texts("#devices > details[open]")
    assert "odd one out" in card
    assert re.search(r"power mode\s+5W\s+MAXN", card)


def test_cards_can_be_found_and_opened(browser, pages):
    browser.open(pages["lone"])
    assert browser.texts("#cases table") == []
    browser.type("#cases input", "peak_flops")
    browser.click("#cases button")
    assert browser.texts("#cases [open] h3") == browser.texts("#cases h3")
    assert browser.texts("#cases h3") == ["peak_flops cpu n=393216", "peak_flops cuda n=393216"]


def test_hostile_text_stays_text(browser, pages):
    browser.open(pages["hostile"])
    assert browser.evaluate("document.scripts.length") == 1
    browser.evaluate(UNFOLD)
    for selector in (".lead", ".trust", ROWS, "#devices h3", "#notes pre", "figure h4", ".code"):
        assert '<script>alert("x")</script> | ]]>' in "".join(browser.texts(selector)), selector
    browser.type("[name=cases]", "<script> ]]> \\ vector_add")
    assert len(browser.texts(ROWS)) == 2


def test_paper_gets_every_column_of_the_matrix_and_every_card(browser, pages):
    browser.open(pages["many"])
    browser.emulate(width=720, media="print")
    browser.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(browser.texts("#results td")) == 28 * 12
    assert len(browser.texts("#cases > [open]")) == 12
    clipped = "[...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth)"
    assert browser.evaluate(f"{clipped}.map(e => e.innerText.slice(0, 80))") == []
    browser.evaluate("dispatchEvent(new Event('afterprint'))")
    assert browser.evaluate("document.querySelectorAll('.paper, #cases > [open]').length") == 0


def test_a_page_prints(browser, pages):
    browser.open(pages["lone"])
    browser.evaluate(
        "addEventListener('beforeprint', () =>"
        " window.unfolded = document.querySelectorAll('#cases > [open]').length)"
    )
    assert browser.pdf().startswith(b"%PDF")
    assert browser.evaluate("unfolded") == 16


def test_without_its_script_the_page_has_its_figures_and_no_dead_controls(browser, pages):
    browser.emulate(scripts=False)
    browser.load(pages["few"])
    assert len(browser.texts(ROWS)) == 16
    assert browser.texts("input, button, select") == []


def test_a_measured_run_opens_and_so_does_each_of_its_charts(browser, lab):
    run = lab.run(TINY_SUITE)
    lab.call("report", "--format", "svg", "--out", "charts")
    charts = sorted((lab.root / "charts").iterdir())
    assert {"cold", "distribution", "intervals"} <= {path.name.split("-")[0] for path in charts}
    for path in charts:
        browser.open(path)
        assert "local" in "".join(browser.texts("text"))
        assert browser.evaluate(OVERFLOWS) == []
    browser.open(run.out / "report.html")
    assert re.fullmatch(r"vector_add.* takes .* on local \(95% .*\)\.", browser.texts(".lead")[0])
    assert browser.texts("#method .code")[0].startswith("boardbench run ")


def test_hostile_text_stays_text_in_svg_files():
    files = make_up("svg", "hostile").split(b"<?xml")[1:]
    assert len(files) > 50
    titles = []
    for contents in files:
        root = ElementTree.fromstring(b"<?xml" + contents)
        tags = {element.tag.partition("}")[2] for element in root.iter()}
        assert tags <= {"svg", "title", "style", "rect", "g", "path", "text"}
        titles.append(root[0].text)
    assert any('<script>alert("x")</script> | ]]>' in title for title in titles)
