"""A real server in a process of its own, and the system's Chromium, for the tests and the benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

CHROMIUM = os.environ.get("ETATMAJOR_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"))), None
)


@contextmanager
def running(*arguments, addresses=1, source=None):
    """Run `etatmajor ARGUMENTS`, perhaps from another `src`, and yield the first addresses that it prints."""
    command = [sys.executable, "-m", "etatmajor", *arguments]
    env = source and os.environ | {"PYTHONPATH": str(source)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=env) as server:
        try:
            yield [re.search(r"http://\S+", server.stdout.readline())[0] for _ in range(addresses)]
        finally:
            server.terminate()


@contextmanager
def chromium(*arguments):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


def press(scope, *names):
    """The first link or button of exactly each name, in turn."""
    for name in names:
        button = scope.get_by_role("button", name=name, exact=True)
        scope.get_by_role("link", name=name, exact=True).or_(button).first.click()
