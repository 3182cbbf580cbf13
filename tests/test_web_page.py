"""The page in a real browser. Every test also fails on a console error or a request to another server."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from data_cleaning_env.operations import GENERAL

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
MARKUP = "<img src=x onerror=alert(1)>"
CITIES = "name,city\n" + "".join(f"P{n},{'Boston' if n % 2 else 'Denver'}\n" for n in range(20)) + "Q,boston \n"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--test-third-party-cookie-phaseout"])


@pytest.fixture
def faults():
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, url, faults):
    """Opens the page as a new visitor."""
    contexts = []

    def open_page(address=url, script="", **options):
        contexts.append(context := browser.new_context(**options))
        context.add_init_script(script)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda sent: sent.url.startswith((url, address, "blob:")) or faults.append(sent.url))
        page = context.new_page()
        page.goto(address)
        if address == url:
            page.wait_for_selector(".cell")
        return page

    yield open_page
    for context in contexts:
        context.close()


def button(page, name):
    return page.get_by_role("button", name=name)


def start(page, task, **options):
    page.locator("#choose-task").click()
    page.locator(f"input[value={task}]").check()
    for label, value in options.items():
        page.get_by_label(label.title(), exact=True).fill(str(value))
    button(page, "Start").click()
    expect(page.locator("#choose-task b")).to_have_text(task)


def upload(page, text, name="mine.csv"):
    page.set_input_files("#file-input", {"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    expect(page.locator("#choose-task b")).to_have_text(name)
    expect(page.locator("#grid")).to_have_attribute("aria-busy", "false")


def saved(page, label):
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    page.keyboard.press("Escape")
    return download.value


def expect_steps(page, number):
    expect(page.locator("#history-tab")).to_have_text(f"History{number or ''}")


def resolve_issue(page, text, operation):
    page.locator(".issues button", has_text=text).first.click()
    page.locator("div:not([inert]) > form").and_(page.get_by_role("form", name=operation)).locator(".primary").click()


def test_a_classic_task_is_played_to_its_score(visit):
    page = visit()
    start(page, "moderate_cleaning")
    resolve_issue(page, "should be int", "Convert dtype")
    expect(page.locator("form .fault")).to_contain_text("Invalid, and the step is spent. Column 'salary' holds")
    fills = [(f"'{name}' has missing", "Fill missing") for name in ("age", "salary", "years_exp")]
    for number, move in enumerate([*fills, ("duplicates", "Drop duplicates"), ("should be", "Convert dtype")], 2):
        resolve_issue(page, *move)
        expect_steps(page, number)
    expect(page.locator(".score b")).to_have_text("0.83")
    button(page, "Changed").click()
    expect(page.locator(".cell.changed del", has_text="not_available").first).to_be_visible()


def test_the_agent_is_watched_paused_and_its_trajectory_opened(visit):
    page = visit()
    start(page, "repair_medium", seed=3, rows=40)
    page.locator("#brief .rule .link").first.click()
    expect(page.locator("#inspector .asked")).to_contain_text("Brief: ")
    page.clock.install()
    button(page, "Watch the rule agent").click()
    expect(page.locator(".history li").first).to_be_visible()
    button(page, "Pause").click()
    expect(page.locator("#busy")).to_be_hidden()
    played = page.locator(".history li").count()
    page.clock.fast_forward(5000)
    expect(page.locator("#busy")).to_be_hidden()
    expect_steps(page, played)
    button(page, "Resume").click()
    while not page.locator("#result").is_visible():
        page.clock.fast_forward(1000)
    score = page.locator(".score b").inner_text()
    assert float(score) > 0
    expect(page.locator(".cell.fixed").first).to_be_attached()
    button(page, "Export").click()
    expect(page.get_by_label("Code")).to_contain_text("env.reset(task='repair_medium', seed=3")
    page.keyboard.press("Escape")

    page.set_input_files("#record-input", saved(page, "Trajectory").path())
    expect_steps(page, 0)
    page.locator(".history button.title").last.click()
    expect(page.locator(".score b")).to_have_text(score)
    button(page, "One step back").click()
    expect(page.locator("#result")).to_be_hidden()


def test_a_dropped_file_is_cleaned_and_downloaded(visit):
    page = visit()
    make = "text => { const files = new DataTransfer(); files.items.add(new File([text], 'a.csv')); return files }"
    dragged = {"dataTransfer": page.evaluate_handle(make, CITIES)}
    page.dispatch_event("body", "dragenter", dragged)
    page.locator("#drop:visible").dispatch_event("drop", dragged)
    button(page, "Clean with the rule agent").click()
    expect(page.locator("#status")).to_contain_text("The agent has finished")
    download = saved(page, "CSV")
    assert download.suggested_filename == "a.clean.csv"
    assert download.path().read_text() == CITIES.replace("boston ", "Boston")


def test_markup_stays_text_and_a_cell_is_edited_by_keyboard(visit):
    page = visit()
    upload(page, f"__proto__,{MARKUP}\na,{MARKUP}\nb,c\n", f"{MARKUP}.csv")
    expect(page.locator(".heading b").last).to_have_text(MARKUP)
    page.focus("#grid")
    for key in ("ArrowDown", "End", "Enter"):
        page.keyboard.press(key)
    field = page.get_by_role("textbox", name="Value", exact=True)
    expect(field).to_be_focused()
    field.fill("<b>new</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#cell-0-1")).to_have_text(f"<b>new</b>was {MARKUP}")
    assert page.locator("img").count() == 1  # the logo
    page.keyboard.press("Escape")
    expect(page.locator("#grid")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.locator("#cell-0-1")).to_have_text(MARKUP)


def test_a_facet_filters_the_grid_and_narrows_an_operation(visit):
    page = visit()
    upload(page, CITIES)
    page.locator("#cell--1-1").click()
    page.locator(".facet button", has_text="Denver").click()
    expect(page.locator("#grid")).to_have_attribute("aria-rowcount", "11")
    button(page, "Format text").click()
    page.get_by_role("combobox", name="Case").select_option("upper")
    expect(page.locator(".outlook")).to_contain_text("This would change 10 cells.")
    button(page, "Apply").click()
    expect_steps(page, 1)
    assert saved(page, "CSV").path().read_text() == CITIES.replace("Denver", "DENVER")


def test_every_operation_has_a_form_and_bad_input_loses_nothing(visit, faults):
    page = visit()
    upload(page, CITIES)
    page.locator("#cell--1-0").click()
    more = page.get_by_label("Other operations")
    expect(more).to_be_visible()
    names = more.evaluate("select => [...select.options].slice(1).map(option => option.value)")
    assert len(names) + page.locator(".offers button").count() == len(GENERAL) - 2  # undo and submit have buttons
    for name in names:
        more.select_option(name)
        assert page.locator("form").get_attribute("aria-label") == name.replace("_", " ").capitalize()
    more.select_option("map_by_key")
    page.get_by_label("Key", exact=True).select_option("city")
    for label, text in {"Mapping from": "Denver", "Mapping to from": "P0", "Mapping to to": "Pia"}.items():
        page.get_by_label(label, exact=True).fill(text)
    expect(page.locator(".outlook")).to_have_text("This would change 1 cell.row 1P0→Pia")
    page.set_input_files("#file-input", {"name": "bad.xlsx", "mimeType": "a/b", "buffer": b"PK\x03\x04"})
    expect(page.get_by_role("alert")).to_contain_text("bad.xlsx could not be opened")
    expect(page.locator("#choose-task b")).to_have_text("mine.csv")
    assert "422" in faults.pop()


def test_visitors_and_tabs_are_apart_and_survive_a_reload(visit):
    one, other = visit(), visit()
    upload(one, CITIES)
    start(other, "easy")
    # A window that a page opens gets a copy of its storage, as a duplicated tab does.
    with one.expect_popup() as popup:
        one.evaluate("open(location.href)")
    expect(popup.value.locator("#choose-task b")).to_have_text("repair_easy")
    for page, name in ((one, "mine.csv"), (other, "easy")):
        page.reload()
        expect(page.locator("#choose-task b")).to_have_text(name)


def test_a_reload_keeps_the_episode_on_a_phone_with_storage_blocked(visit):
    blocked = "Object.defineProperty(window, 'sessionStorage', {get() { throw new DOMException('', 'SecurityError') }})"
    blocked += "; Object.defineProperty(document, 'cookie', {get: () => '', set() {}})"
    page = visit(script=blocked, viewport={"width": 360, "height": 740}, color_scheme="dark")
    start(page, "easy")
    page.reload()
    expect(page.locator("#choose-task b")).to_have_text("easy")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_works_in_a_frame_on_another_site(visit, url, tmp_path):
    sandbox = "allow-scripts allow-same-origin allow-forms allow-downloads"
    frame = f'<iframe src="{url}" sandbox="{sandbox}" width="1200" height="680"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="index.html">{frame}')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            page = visit(f"http://localhost:{host.server_port}")
            inner = page.frame_locator("iframe")
            inner.locator(".cell").first.wait_for()
            start(inner, "easy")
            page.reload()
            expect(inner.locator("#choose-task b")).to_have_text("easy")
            second = page.context.new_page()
            second.goto(page.url)
            expect(second.frame_locator("iframe").locator("#choose-task b")).to_have_text("repair_easy")
        finally:
            host.shutdown()


def test_only_the_cells_in_sight_of_a_large_table_are_drawn(visit):
    page = visit()
    upload(page, "n,square\n" + "".join(f"{n},{n % 100}\n" for n in range(100_000)))
    page.focus("#grid")
    page.keyboard.press("Control+ArrowDown")
    expect(page.locator("#cell-99999-0")).to_have_text("99999")
    expect(page.locator("#cell-99999-0")).to_be_in_viewport()
    assert page.locator(".row").count() < 50
    upload(page, "\n".join(",".join(f"{letter}{n}" for n in range(200)) for letter in "abc"), "wide.csv")
    page.keyboard.press("Control+End")
    expect(page.locator("#cell-1-199")).to_be_in_viewport()
    assert page.locator(".cell").count() < 100
