"""junit.xml, summary.md and index.html."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, assay, built_backend, report_of, row_case, rows, write_lines
from lxml import etree, html
from markdown_it import MarkdownIt
from PIL import Image

HOSTILE = '<img src=x onerror="document.title=1">]]></failure>&amp;`|` [a](b) \x01\x1b[31m\n# é'
TIES = ("--backend", "fault:sub-shift-ties-up", "--filter", "tfl.sub/*/*-ties/*")


def chromium(*flags):
    page = Path("report/index.html").resolve().as_uri()
    command = ["chromium", "--headless", "--no-sandbox", "--user-data-dir=profile", *flags, page]
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    return subprocess.run(
        [*command, *offline], capture_output=True, text=True, timeout=120, check=True
    ).stdout


def junit():
    schema = etree.XMLSchema(etree.parse(BUILD / "packages/junit-10.xsd"))
    tree = etree.parse("report/junit.xml")
    schema.assertValid(tree)
    (suite,) = tree.getroot()
    for count, element in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")]:
        assert int(suite.get(count)) == len(suite.findall(f".//{element}"))
    assert not schema.validate(etree.fromstring("<testsuites><testsuite/></testsuites>"))
    return suite


def test_junit_fails_just_when_the_run_does():
    report_of("run", "--backend", "simd", "--suite", "smoke")
    assert (junit().get("failures"), junit().get("errors")) == ("0", "0")
    assert int(junit().get("skipped")) > 0
    report_of("run", *TIES, status=1)
    failed = junit().xpath("testcase[failure]/@name")
    assert failed == ["i16", "i8", "ui8"]
    required = write_lines("require.jsonl", [{"op": "tfl.sub", "type": "i32", "cases": 99}])
    report_of("run", "--backend", "simd", "--vectors", rows(), "--require", required, status=1)
    assert "99 required" in junit().find(".//failure").get("message")
    report_of("run", "--backend", "simd", "--filter", "nothing", status=2)
    assert junit().get("errors") == "1"


def test_the_page_in_a_browser():
    _, report = report_of("run", *TIES, status=1)
    page = html.fromstring(chromium("--dump-dom"))
    words = page.text_content()
    group = report["groups"][0]
    for fact in (report["suite_hash"], report["assay"], "tflite", group["smallest"]["replay"]):
        assert fact in words
    assert not page.xpath("//script | //link | //img | //@src")
    for target in page.xpath("//@href"):
        assert page.get_element_by_id(target.removeprefix("#")) is not None
    assert f"{group['types']['i8']} of" in page.xpath("//table[@class='matrix']")[0].text_content()
    cells = [cell.text for cell in page.xpath("(//table[@class='lanes'])[1]//td")]
    assert cells == ["[0]", "a = 0 (scale 1), b = 1 (scale 1), output scale 2", "-1", "0"]
    assert len(page.xpath("//svg")) == 1


def test_the_page_leads_with_the_trigger_and_draws_the_window():
    assay("init", "new", "--op", "tfl.max_pool_2d")
    source = Path("new/kernel.c").read_text()
    flaw = """static assay_status run(assay_call* call) {
        const assay_status status = right(call);
        const assay_tensor* y = &call->outputs[0];
        if (assay_attr_int(call, "stride_w") > 1 && y->shape[2] > 1 && y->count > 0)
          ((int8_t*)y->data)[y->count - 1] ^= 1;
        return status;
    }
    static const assay_op my_op"""
    source = source.replace("assay_status run(", "assay_status right(")
    Path("kernel.c").write_text(source.replace("static const assay_op my_op", flaw))
    _, report = report_of("run", "--kernel", "kernel.c", "--type", "i8", status=1)
    (group,) = report["groups"]
    assay("report", "report", "--out", "again", status=1)
    for folder in ("report", "again"):
        page = html.parse(f"{folder}/index.html").getroot()
        words = page.body.text_content().strip()
        assert words.lower().startswith("fail")
        assert 0 < words.index(group["trigger"]["text"]) < 300
        assert len(page.xpath("//svg/title")) == len(page.xpath("//svg")) == 2
        assert page.xpath("//dd/details[not(@open)]/code")[0].text.startswith(group["ids"][0])
    output, window = (picture["rows"] for picture in group["smallest"]["pictures"])
    assert output == [".x"]
    assert window == ["..t"]


def test_the_ops_without_a_failure_are_folded():
    report_of("run", "--backend", "simd", "--suite", "tiny")
    page = html.parse("report/index.html")
    assert page.xpath("//table[@class='matrix']") == page.xpath("//details[not(@open)]//table")


def test_the_heat_map_marks_the_wrong_pair():
    backend = built_backend("miscomputing", "one-pair")
    report_of("run", "--backend", backend, "--filter", "tfl.sub/i8/all-pairs/*", status=1)
    (stroke,) = html.parse("report/index.html").xpath("//path[@class='s0']/@d")
    assert stroke == f"M{101 + 128} {-77 + 128}.5h1"


@pytest.mark.parametrize(("scheme", "is_light"), [(1, True), (0, False)])
def test_light_and_dark(scheme, is_light):
    report_of("run", "--backend", "simd", "--vectors", rows())
    chromium(f"--blink-settings=preferredColorScheme={scheme}", "--screenshot=page.png")
    grey = Image.open("page.png").convert("L")
    assert (grey.getpixel((2, 2)) > 128) == is_light
    darkest, lightest = grey.getextrema()
    assert lightest - darkest > 180


def test_ids_and_backend_output_stay_text(monkeypatch):
    monkeypatch.setenv("BACKEND_NAME", HOSTILE)
    lane = {"type": "i8", "shape": [1, 1, 1], "scale": 1, "zero_point": 0, "values": [0]}
    case = {"id": HOSTILE, "op": "tfl.sub", "inputs": [lane, lane]}
    vectors = write_lines("v.jsonl", [case | {"outputs": [{"type": "i8", "scale": 1}]}])
    backend = (
        f"""exec:printf '%s\\377\\n' "$BACKEND_NAME" >&2; '{BUILD}/tests/uncatalogued' crash"""
    )
    report_of("run", "--backend", backend, "--vectors", vectors, status=1)
    start = HOSTILE.split(" \x01")[0]
    assert f"stderr:   {start}" in junit().find(".//failure").text
    summary = html.fromstring(
        MarkdownIt().enable("table").render(Path("report/summary.md").read_text())
    )
    for page in (html.fromstring(chromium("--dump-dom")), summary):
        assert page.text_content().count(start) >= 3
        assert not page.xpath("//img | //a[@href='b']")
        assert len(page.xpath("//h1")) == 1


def test_a_hundred_thousand_failures_give_small_pages():
    cases = [row_case(1, f"case/{number}") for number in range(100000)]
    run = ("run", "--backend", "fault:sub-swapped-operands", "--report", "report")
    assay(*run, "--vectors", write_lines("many.jsonl", cases), status=1)
    assert len(json.loads(Path("report/report.json").read_text())["failures"]) == 100000
    for name in ("index.html", "junit.xml", "summary.md"):
        assert Path("report", name).stat().st_size < 20000
    assert re.search("100,000 of 100,000 failed", chromium("--dump-dom"))


def test_a_page_of_the_users_own_is_left_alone():
    Path("report").mkdir()
    Path("report/index.html").write_text("mine")
    done = assay("run", "--backend", "simd", "--vectors", rows(), "--report", "report")
    assert "index.html is not assay's" in done.stderr
    assert Path("report/index.html").read_text() == "mine"
