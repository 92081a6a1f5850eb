"""Times `evtui record --live` of a page against the same page with no recorder.

Both include the start of Python, of the driver and of the browser.
Run it with `python -m tests.benchmarks.live_page`.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

RUNS = 3
COUNT = 100_000
PAGES = {
    "empty": "console.log('done')",
    "timers": f"""let left = {COUNT};
        for (let i = 0; i < {COUNT}; i++) setTimeout(() => --left || console.log('done'))""",
    "then chain": f"""let chain = Promise.resolve(0);
        for (let i = 0; i < {COUNT}; i++) chain = chain.then((n) => n + 1);
        chain.then(() => console.log('done'))""",
    "awaits": f"""(async () => {{
        for (let i = 0; i < {COUNT}; i++) await Promise.resolve();
        console.log('done') }})()""",
}
UNRECORDED = """import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=sys.argv[1])
    page = browser.new_page()
    with page.expect_console_message():
        page.goto(sys.argv[2])
    browser.close()
"""


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with TemporaryDirectory() as folder:
        page, output = Path(folder, "page.html"), Path(folder, "page.evtrace")
        for name, code in PAGES.items():
            page.write_text(f"<script>{code}</script>")
            plain = ("-c", UNRECORDED, shutil.which("chromium"), page.as_uri())
            recorded = ("-m", "evtui", "record", "--live", page, "-o", output)
            pairs = [(seconds(*plain), seconds(*recorded)) for _ in range(RUNS)]
            without, with_recorder = map(median, zip(*pairs, strict=True))
            print(
                f"{name:<12} {without:.2f} s {with_recorder:.2f} s {with_recorder / without:.1f}x"
            )


if __name__ == "__main__":
    main()
