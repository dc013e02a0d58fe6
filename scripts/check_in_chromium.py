"""Check the web example in headless Chromium: every operation, then the page as a user meets it.

The folder is what the example build-page of wgsparse-web builds with `--features checks`.
"""

import argparse
import gzip
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Browser, Error, Page, expect

from browser import chromium

TIMEOUT_MS = 120_000

CHECK_NAMES = "async () => (await import('./page.js')).check_names()"

# A panic leaves the check's promise unsettled, and reaches the window as an error.
RUN_CHECK = """([name, timeout]) => new Promise((resolve, reject) => {
    onerror = onunhandledrejection = () => reject(document.getElementById("status").textContent);
    setTimeout(reject, timeout, "timed out");
    import("./page.js").then((page) => page.check(name)).then(resolve, reject);
})"""

INKED_PIXELS = """(canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return [...Array(data.length / 4).keys()].filter((pixel) => data[4 * pixel + 3] > 0);
}"""

Rows = list[set[int]]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)


def operation_matches_the_reference(page: Page, name: str) -> None:
    require(page.evaluate(RUN_CHECK, [name, TIMEOUT_MS]) > 0, "it compared nothing")


def wait_for_status(page: Page, state: str, *parts: str) -> None:
    """Wait until the page has finished with the first part, and find the others in its status."""
    status = page.locator("#status.done, #status.failed").filter(has_text=parts[0])
    text = status.text_content() or ""
    require(status.get_attribute("class") == state and all(part in text for part in parts), text)
    expect(page.locator("#patterns")).to_be_visible(visible=state == "done")


def drop(page: Page, name: str, content: bytes) -> None:
    """Drag a file in from outside the browser, which works only if the page accepts the drag."""
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        session = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 30, "data": data})
        page.locator("#status:not(.busy)").filter(has_text=name).wait_for()


def random_matrix(rows: int, cols: int) -> tuple[Rows, bytes]:
    draw = random.Random(rows)
    matrix = [set(draw.sample(range(cols), row % 7)) for row in range(rows)]
    lines = [f"{row + 1} {col + 1} 1.5\n" for row, columns in enumerate(matrix) for col in columns]
    header = f"%%MatrixMarket matrix coordinate real general\n{rows} {cols} {len(lines)}\n"
    return matrix, "".join([header, *lines]).encode()


def assert_drawn(page: Page, canvas: str, title: str, matrix: Rows, cols: int) -> None:
    """A small matrix gets a pixel for each cell."""
    cells = sorted(row * cols + col for row, columns in enumerate(matrix) for col in columns)
    caption = f"{title}: {len(matrix)} \N{MULTIPLICATION SIGN} {cols}, {len(cells):,} entries"
    expect(page.locator(f"#{canvas}-caption")).to_have_text(caption)
    require(page.locator(f"#{canvas}").evaluate(INKED_PIXELS) == cells, f"{title} is drawn wrongly")


def a_bad_file_is_named_as_text(page: Page) -> None:
    name = "<img src=x>.mtx"
    drop(page, name, b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 <b>\n")
    wait_for_status(page, "failed", name, "line 3", "<b>")
    expect(page.locator("#status *")).to_have_count(0)


def a_dropped_gzip_file_is_squared(page: Page) -> None:
    a, text = random_matrix(200, 200)
    drop(page, "square.mtx.gz", gzip.compress(text))
    products = sum(len(a[inner]) for row in a for inner in row)
    wait_for_status(page, "done", "square.mtx.gz", " ms ", f" {products:,} multiplications")
    assert_drawn(page, "operand", "A", a, 200)
    assert_drawn(page, "product", "A·A", [{col for k in row for col in a[k]} for row in a], 200)


def a_picked_rectangle_meets_its_transpose(page: Page) -> None:
    a, text = random_matrix(90, 130)
    page.set_input_files("#picker", {"name": "wide.mtx", "mimeType": "text/plain", "buffer": text})
    wait_for_status(page, "done", "wide.mtx")
    assert_drawn(page, "operand", "A", a, 130)
    product = [{col for col, other in enumerate(a) if row & other} for row in a]
    assert_drawn(page, "product", "A·Aᵀ", product, 90)


def a_browser_without_webgpu_is_told(page: Page) -> None:
    """The removals last, so this comes after the other checks."""
    for removal in (
        "GPU.prototype.requestAdapter = async () => null",
        "delete Navigator.prototype.gpu",
    ):
        page.add_init_script(removal)
        page.reload()
        wait_for_status(page, "failed", "WebGPU cannot be used", "HTTPS")


def passes(name: str, check: Callable[[], None]) -> bool:
    start = time.monotonic()
    try:
        check()
    except (AssertionError, Error) as fault:
        print(f"FAILED {name}: {fault}", flush=True)
        return False
    print(f"ok {name} ({time.monotonic() - start:.1f} s)", flush=True)
    return True


def run_checks(browser: Browser, address: str) -> list[bool]:
    page = browser.new_page()
    page.set_default_timeout(TIMEOUT_MS)
    # Chromium reports here the WebGPU errors that no error scope caught.
    complaints: list[str] = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.goto(address)
    if not passes("first_matrix", partial(wait_for_status, page, "done", "", "gen:")):
        return [False]
    names: list[str] = page.evaluate(CHECK_NAMES)
    if not names:
        sys.exit("error: the page has no checks")
    checks = {name: partial(operation_matches_the_reference, page, name) for name in names}
    for use in (
        a_bad_file_is_named_as_text,
        a_dropped_gzip_file_is_squared,
        a_picked_rectangle_meets_its_transpose,
        a_browser_without_webgpu_is_told,
    ):
        checks[use.__name__] = partial(use, page)
    outcomes = [passes(name, check) for name, check in checks.items()]
    is_quiet = passes("quiet_console", partial(require, not complaints, "\n".join(complaints)))
    return [True, *outcomes, is_quiet]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    handler = partial(QuietHandler, directory=parser.parse_args().folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, chromium() as browser:
        Thread(target=server.serve_forever, daemon=True).start()
        outcomes = run_checks(browser, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
