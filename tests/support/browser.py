"""Headless Chromium, for tests of the pages that we write."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from playwright.sync_api import Browser, Page, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    """The `chromium` on PATH. Skips the test if there is none."""
    executable = shutil.which("chromium")
    if executable is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@contextmanager
def visit(browser: Browser, url: str, **options) -> Iterator[Page]:
    """A page, on which any script error or blocked resource fails the test."""
    errors = []
    with browser.new_page(**options) as page:
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        page.goto(url)
        yield page
    assert errors == []
