import json
import os
import re
import shutil

import pytest

from conformance.case import markers

HOSTILE = "</script><img src=x onerror=\"document.title='owned'\"><!--<script>{{ 7*7 }}"
HOSTILE_NAME = "<img src=x onerror=document.title='owned'>&amp;"
KEY = "sk-ant-" + "api03-" + "Zq8vT2mXw4Lk9RbN7cYd" * 4


def report(project, *options):
    return project.ok("report", "-o", "-", *options).out


def data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


@pytest.fixture
def private(project, home):
    """A project with every kind of text that is not the team's."""
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("MK_USER\n")
    (project.root.parent / "CLAUDE.md").write_text("MK_ABOVE\n")
    (project.root.parent / "outside.md").write_text("MK_OUTSIDE\n")
    project.write(".gitignore", "notes.md\nAGENTS.override.md\n")
    project.write("CLAUDE.md", "MK_TEAM\n\n@notes.md\n")
    project.write("AGENTS.md", "MK_TEAM\n")
    project.write("AGENTS.override.md", "MK_IGNORED\n")
    project.write("notes.md", "MK_NOTES\n")
    project.write("api/CLAUDE.local.md", "MK_COMMITTED\n")
    project.link("api/CLAUDE.md", "../../outside.md")
    project.commit()
    project.write("CLAUDE.local.md", "MK_LOCAL\n")
    return project


def test_only_the_teams_text_is_in_the_page(private, home):
    page = report(private)

    assert set(markers(page)) == {"MK_TEAM"}
    assert str(private.root.parent) not in page
    assert str(home) not in page


def test_personal_text_is_there_when_asked(private):
    found = set(markers(report(private, "--personal")))

    assert found >= {"MK_USER", "MK_ABOVE", "MK_IGNORED", "MK_NOTES", "MK_COMMITTED", "MK_LOCAL"}


def test_a_personal_page_is_not_left_for_git_to_add(private):
    refused = private.run("report", "--personal")
    assert refused.code == 1
    assert not private.exists("syncd-report.html")

    private.append(".gitignore", "syncd-report.html\n")
    private.ok("report", "--personal")
    assert "MK_USER" in private.read("syncd-report.html")


def test_secrets_are_masked(project):
    project.write("AGENTS.md", f"Shared.\n\nUse the key {KEY} to deploy.\n")
    project.write("CLAUDE.md", f"Shared.\n\nOur key is {KEY} today.\n")

    page = report(project)

    assert "to deploy" in page
    assert KEY[-20:] not in page


def test_a_secret_that_a_budget_cuts_in_two_is_left_out(project):
    project.write("AGENTS.md", "0123456789abcde\n" * 2046 + f"The key is {KEY}\n")

    page = report(project)

    assert "The key is ..." in page
    assert KEY[13:20] not in page


def test_it_replaces_its_own_report_and_writes_nothing_else(project):
    project.write("AGENTS.md", "First.\n")
    project.ok("report")
    project.write("AGENTS.md", "Second.\n")

    assert project.ok("report").out.startswith("Wrote syncd-report.html: ")
    assert "Second." in project.read("syncd-report.html")
    assert set(project.snapshot()) == {"AGENTS.md", "syncd-report.html"}


def test_another_file_is_replaced_only_when_named(project):
    project.write("syncd-report.html", "Mine.\n")

    assert project.run("report").code == 1
    assert project.read("syncd-report.html") == "Mine.\n"
    project.ok("report", "-o", "syncd-report.html")
    assert project.read("syncd-report.html").startswith("<!doctype html>")


def test_a_link_in_its_place_is_not_followed(project):
    project.link("syncd-report.html", "../elsewhere")

    assert project.run("report").code == 1
    assert not (project.root.parent / "elsewhere").exists()


def test_a_place_that_cannot_be_written_is_an_error(project):
    result = project.run("report", "-o", "no/such/folder.html")

    assert result.code == 2
    assert "no/such/folder.html: the report cannot be written" in result.err


def test_a_big_project_gives_a_bounded_page_that_keeps_the_worst_folder(project):
    project.config(agents=("codex",))
    for number in range(120):
        project.write(f"p{number:03}/AGENTS.md", f"Advice for package {number}.\n" * 1000)
    project.write("zz/deep/AGENTS.md", "Far too much.\n" * 4000)

    page = report(project)

    starts = [start["folder"] for start in data(page)["starts"]]
    assert len(starts) == 40
    assert "zz/deep" in starts
    assert "40 of 122 folders" in page
    assert len(page) < 2_000_000


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs chromium and chromedriver on the PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    scratch = tmp_path_factory.mktemp("browser")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "no-proxy-server"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND", f"user-data-dir={scratch}/profile"]
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(
        driver, env={"HOME": str(scratch), "PATH": os.environ["PATH"]}
    )
    with webdriver.Chrome(options, service) as running:
        yield running


def visit(browser, project):
    project.ok("report")
    browser.get((project.root / "syncd-report.html").as_uri())


def pick(browser, **choices):
    for name, label in choices.items():
        options = browser.find_elements("css selector", f"#{name} option")
        next(each for each in options if each.get_property("textContent") == label).click()


def texts(browser, selector):
    return [each.text for each in browser.find_elements("css selector", selector)]


def test_picking_an_agent_a_folder_and_a_file(browser, project):
    project.rule("style", "Use tabs.")
    project.rule("api", "Return JSON.", folder="api")
    project.rule("sql", "No stars.", paths=["**/*.sql"])
    project.write("api/query.sql", "")
    project.ok("render")
    visit(browser, project)
    assert texts(browser, "#view summary .path") == ["CLAUDE.md"]

    pick(browser, read="api/query.sql")
    loaded = texts(browser, "#view summary .path")
    assert loaded == ["CLAUDE.md", "api/CLAUDE.md", ".claude/rules/sql.md"]
    assert texts(browser, "#grid tr")[1:] == ["api read named", "sql read named", "style yes yes"]

    pick(browser, agent="Codex", start="api")
    assert texts(browser, "#view summary .path") == [
        "AGENTS.md",
        "api/AGENTS.md",
        ".syncd/rules/sql.md",
    ]
    assert texts(browser, "#view h3")[1] == "With syncd connect, after reading api/query.sql"
    used = len(project.read("AGENTS.md") + project.read("api/AGENTS.md"))
    assert browser.find_element("css selector", "#view progress").get_property("value") == used

    browser.find_elements("css selector", "#view summary")[1].click()
    assert "Return JSON." in texts(browser, "#view pre")[1]
    assert browser.get_log("browser") == []


def test_a_loss_shows_in_the_session_the_budgets_and_the_findings(browser, project):
    project.write("AGENTS.md", "0123456789abcde\n" * 2100)
    visit(browser, project)

    pick(browser, agent="Codex")

    assert "cut at line 2,049" in texts(browser, "#view .row .error")[0]
    assert texts(browser, "#budgets span.error") == ["832 lost"]
    assert "error: truncated" in texts(browser, "#findings .tag")


def test_hostile_text_stays_text(browser, project):
    project.write("CLAUDE.md", f"`{HOSTILE}`\n")
    project.write("AGENTS.md", f"Other. {HOSTILE}\n")
    project.write(f".claude/rules/{HOSTILE_NAME}\u202e.md", "A rule.\n")
    project.write(f"{HOSTILE_NAME}/AGENTS.md", "Nested.\n")
    project.write(f"{HOSTILE_NAME}/{HOSTILE_NAME}.py", "")
    visit(browser, project)

    pick(browser, start=HOSTILE_NAME, read=f"{HOSTILE_NAME}/{HOSTILE_NAME}.py")
    browser.find_element("css selector", "#view summary").click()

    assert HOSTILE in texts(browser, "#view pre")[0]
    assert f".claude/rules/{HOSTILE_NAME}\\u202e.md" in texts(browser, "#view .path")
    assert f"{HOSTILE_NAME}/AGENTS.md" in texts(browser, "#budgets .path, #cost .path")
    assert browser.title == "project: what the agents load"
    assert browser.find_elements("css selector", "img") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_narrow_window_in_the_readers_colours(browser, project, scheme):
    project.write(f"{'a-long-name' * 12}/AGENTS.md", "Nested.\n")
    project.write("AGENTS.md", "Root.\n")
    project.write("CLAUDE.md", "Other.\n")
    window = {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    visit(browser, project)

    width = browser.execute_script("return document.documentElement.scrollWidth")
    colour = browser.execute_script("return getComputedStyle(document.body).backgroundColor")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    assert width <= 360
    assert (int(re.search(r"\d+", colour)[0]) < 128) == (scheme == "dark")


def test_the_page_does_not_replace_a_file_that_is_no_page(project):
    project.write("AGENTS.md", "Use tabs.\n")
    project.link("page.html", "AGENTS.md")

    assert [project.run("report", "-o", name).code for name in ("AGENTS.md", "page.html")] == [1, 1]
    assert project.read("AGENTS.md") == "Use tabs.\n"
