"""The viewer's page, in headless Chromium."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from browser import Browser
from inputs import MARKUP, SMALL, pixels, pixels_of_command, write_atoms, write_model
from served import PATIENCE, Client, Server, State

Serve = Callable[..., Server]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("chromium")


@pytest.fixture(scope="module")
def browser(folder: Path) -> Iterator[Browser]:
    with closing(Browser(folder)) as browser:
        yield browser
        assert not browser.complaints


class Page:
    """The page, and a second client that tells what the server has."""

    def __init__(self, browser: Browser, server: Server, is_phone: bool = False) -> None:
        self.browser = browser
        self.client = Client(server.address)
        browser.resize(*((360, 640) if is_phone else (720, 540)), is_phone)
        browser.open(server.address)
        self.state = self.settle()

    def text(self, selector: str) -> str:
        return str(self.browser.evaluate(f"document.querySelector('{selector}').textContent"))

    def settle(self, change: int = 0) -> State:
        self.client.finish(change)
        self.browser.wait("document.getElementById('activity').textContent == 'Finished'")
        self.state = Client(self.browser.evaluate("location.href")).finish()
        return self.state

    def after(self, action: Callable[..., Any], *arguments: Any, **more: Any) -> State:
        """The action must change the picture."""
        before = self.picture()
        action(*arguments, **more)
        self.settle(self.state["change"] + 1)
        assert self.picture() != before, arguments
        return self.state

    def picture(self) -> str:
        return str(self.browser.evaluate("document.querySelector('canvas').toDataURL()"))

    def choose(self, name: str, value: str) -> None:
        """A headless browser has no list to click in."""
        self.browser.place(f"[name={name}]")
        self.browser.evaluate(f"""{{
            const select = document.querySelector("[name={name}]");
            select.value = {json.dumps(value)};
            select.dispatchEvent(new Event("input", {{bubbles: true}}));
        }}""")

    def enter_where(self, text: str) -> None:
        self.browser.click("[name=where]", times=3)
        self.browser.call("Input.insertText", text=text)
        self.browser.press("Enter", text="\r", windowsVirtualKeyCode=13)

    def check_copied_command(self) -> Any:
        self.browser.click("#copy")
        self.browser.wait("document.getElementById('copy').textContent == 'Copied'")
        expected = pixels_of_command(self.browser.evaluate("navigator.clipboard.readText()"))
        shown = self.browser.evaluate("""{
            const canvas = document.querySelector("canvas");
            [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data];
        }""")
        assert np.array_equal(shown, expected.ravel())
        return expected


def arm(state: State) -> Any:
    return np.subtract(state["camera"]["from"], state["camera"]["at"])


def reach(state: State) -> float:
    return float(np.linalg.norm(arm(state)))


def downloaded(path: Path) -> bytes:
    deadline = time.monotonic() + PATIENCE
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return path.read_bytes()


def test_mouse_and_keys_move_the_camera(serve: Serve, browser: Browser, folder: Path) -> None:
    page = Page(browser, serve(write_atoms(), *SMALL, "--view", "front"))
    first = page.state
    turned = page.after(browser.drag, 60, 30)
    assert arm(turned)[0] < 0 < arm(turned)[1]
    assert reach(turned) == pytest.approx(reach(first), rel=1e-3)
    assert page.text("#samples") == "8 samples" and "million rays/s" in page.text("#speed")

    panned = page.after(browser.drag, 0, 30, "right")
    assert arm(panned) == pytest.approx(arm(turned), abs=1e-2)
    assert panned["camera"]["at"][1] > turned["camera"]["at"][1]
    zoomed = page.after(browser.mouse, "Wheel", browser.place("canvas"), deltaX=0, deltaY=-120)
    assert reach(zoomed) < 0.9 * reach(panned)
    assert reach(page.after(browser.press, "-")) > 1.1 * reach(zoomed)
    assert arm(page.after(browser.press, "ArrowRight"))[0] < arm(zoomed)[0]
    before = page.state["camera"]["at"]
    assert page.after(browser.press, "ArrowUp", modifiers=8)["camera"]["at"][1] < before[1]

    expected = page.check_copied_command()
    browser.click("#save-picture")
    assert np.array_equal(pixels(downloaded(folder / "atoms.png")), expected)
    browser.click("#save-camera")
    assert downloaded(folder / "atoms.camera.json") == page.client.get("camera.json")
    assert page.after(browser.press, "Home")["camera"] == first["camera"]


def test_a_click_names_an_atom_and_two_centre_on_it(serve: Serve, browser: Browser) -> None:
    camera = ("--from=0,0,12", "--at=0,0,0", "--aperture=0.1")
    page = Page(browser, serve(write_atoms(), *SMALL, *camera))
    browser.click("canvas", 0.3, 0.5)
    browser.wait("!document.getElementById('label').hidden")
    assert (page.text("#label strong"), page.text("#label span")) == ("C", "particle 3 at -2, 0, 0")
    browser.click("canvas", 0.32, 0.6, times=2)
    state = page.client.wait(lambda state: state["camera"]["at"] == [-2, 0, 0])
    assert reach(state) - 2 < state["camera"]["focus"] < reach(state) - 0.1


def test_each_control_of_particles(serve: Serve, browser: Browser) -> None:
    page = Page(browser, serve(write_atoms(), *SMALL))
    first = page.state
    steps: list[tuple[Callable[..., Any], tuple[Any, ...], str]] = [
        (browser.click, ("[data-view=top]",), "--view top"),
        (browser.drag, (0, -40), "--up 0,1,0"),
        (browser.click, ("[name=fov]", 0.5), "--fov 6"),
        (browser.click, ("[name=orthographic]",), "--orthographic"),
        (browser.click, ("[name=blur]", 0.9), "--aperture"),
        (browser.click, ("[name=frame]", 0.95), "--frame 2"),
        (page.choose, ("color-by", "charge"), "--color-by charge"),
        (page.choose, ("colormap", "magma"), "--colormap magma"),
        (page.enter_where, ("x < 1",), "--where 'x < 1'"),
        (browser.click, ("[name=env-rotate]", 0.8), "--env-rotate 1"),
        (browser.click, ("[name=exposure]", 0.3), "--exposure -2"),
        (page.choose, ("background", "transparent"), "--transparent"),
        (page.choose, ("background", "white"), "--background white"),
        (page.choose, ("samples", "4"), "--samples 4"),
        (page.choose, ("resolution", "fit"), "--resolution 408x"),
        (browser.click, ("[name=legend]",), "--legend"),
        (page.choose, ("env", "none"), "--env none"),
    ]
    for action, arguments, words in steps:
        assert words not in page.state["command"]
        assert words in page.after(action, *arguments)["command"]
    assert page.text("#command") == page.state["command"]

    page.enter_where("nonsense < 1")
    assert "nonsense" in browser.wait("document.getElementById('error').textContent")
    assert page.after(browser.click, "#reset")["command"] == first["command"]
    assert page.text("#error") == ""
    assert browser.evaluate("document.querySelector('[name=exposure]').value") == "0"


def test_denoising(serve: Serve, browser: Browser) -> None:
    page = Page(browser, serve(write_atoms(), *SMALL))
    assert "--denoise" in page.after(browser.click, "[name=denoise]")["command"]
    page.check_copied_command()


def test_a_models_names_stay_text(serve: Serve, browser: Browser) -> None:
    name = write_model("<b>model.gltf", has_rig=True)
    page = Page(browser, serve(name, *SMALL, "--view", "front"))
    browser.click("canvas")
    assert browser.wait("document.querySelector('#label strong').textContent") == MARKUP
    assert "--time 1." in page.after(browser.click, "[name=time]", 0.7)["command"]
    page.after(page.choose, "animation", MARKUP)
    page.after(page.choose, "camera", MARKUP)
    page.check_copied_command()

    picture = page.picture()
    Path(name).write_text("<script>")
    assert name in browser.wait("document.getElementById('error').textContent")
    assert page.picture() == picture
    assert browser.evaluate("document.title") == f"{name} · cltrace"
    assert browser.evaluate("document.querySelectorAll('script, img, b').length") == 2


def test_on_a_phone(serve: Serve, browser: Browser) -> None:
    server = serve(write_atoms(), "--samples", "1", "--view", "front")
    page = Page(browser, server, is_phone=True)
    first = page.settle(1)
    size = browser.evaluate("[innerWidth, document.documentElement.scrollWidth]")
    assert size == [360, 360] and browser.place("#copy", 1, 1)["y"] <= 640
    assert browser.place("canvas", 1, 1) == pytest.approx(browser.place("main", 1, 1), abs=2)

    turned = page.after(browser.touch, [(0, 0)], [(-30, 0)], [(-60, 0)])
    assert arm(turned)[0] > 1
    spread = page.after(browser.touch, *([(-x, 0), (x, 0)] for x in (30, 45, 60)))
    assert reach(spread) == pytest.approx(reach(first) / 2, rel=0.05)

    server.close()
    assert "does not answer" in browser.wait("document.getElementById('error').textContent")
