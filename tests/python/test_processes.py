"""Threads, signals and child processes."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest

import cltrace

ENDLESS = {"resolution": (256, 256), "samples": 10**7}


def run(code: str, **environment: str) -> str:
    with open("program.py", "w") as file:
        file.write(code)
    return subprocess.check_output(
        [sys.executable, "program.py"], env=os.environ | environment, text=True, timeout=600
    )


def test_other_threads_run_and_ctrl_c_stops_a_render(small: Any) -> None:
    has_begun = threading.Event()

    def interrupt() -> None:
        has_begun.wait()
        os.kill(os.getpid(), signal.SIGINT)

    scene = cltrace.load("water.xyz")
    small["device"] = 0
    before = scene.render(**small).color
    # A driver's own handler would take the first signal alone.
    for _ in range(2):
        has_begun.clear()
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            scene.render(**ENDLESS, progress=lambda share: has_begun.set())
    np.testing.assert_array_equal(scene.render(**small).color, before)


def test_threads_take_turns(small: Any) -> None:
    scene = cltrace.load("water.xyz", **small)
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(lambda _: scene.render(device=0).color, range(8)))
    assert all(np.array_equal(image, images[0]) for image in images)


def test_progress(small: Any, capsys: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    shares: list[float] = []
    cltrace.render_views("water.xyz", turntable=2, progress=shares.append, **small)
    assert shares == sorted(shares) and 0.5 in shares and shares[-1] == 1
    monkeypatch.setattr("cltrace._progress._FIRST_SECONDS", 0)
    cltrace.render("water.xyz", **small)
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    cltrace.render("water.xyz", **small)
    assert "%" in capsys.readouterr().err


def test_multiprocessing_works_or_says_why_not() -> None:
    lines = run("""
import multiprocessing, cltrace

def work():
    return cltrace.render("water.xyz", resolution=(32, 24), samples=2).color.tobytes()

def in_child(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply(work)

if __name__ == "__main__":
    print(in_child("fork") == work() == in_child("spawn"))
    try:
        in_child("fork")
    except cltrace.Error as error:
        print(error)
""").splitlines()
    assert lines[0] == "True"
    assert '"spawn"' in lines[1]


def test_without_a_driver_it_says_what_to_install() -> None:
    os.mkdir("no-vendors")
    code = "import cltrace\ntry: cltrace.devices()\nexcept cltrace.Error as error: print(error)"
    message = run(code, OCL_ICD_VENDORS=os.path.abspath("no-vendors"))
    assert "pocl-opencl-icd" in message and "cltrace[cpu]" in message
