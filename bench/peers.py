"""Runs each peer in a process of its own, since their libraries clash."""

import importlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from equal_error import Renderer
from stage import Floats, Shot, Stage

NAMES = ["OSPRay", "Mitsuba", "Cycles", "LuxCore"]
in_worker: dict[str, Any] = {}


def start(name: str, shot: Shot, folder: Path) -> list[str]:
    os.dup2(2, 1)  # so that what a peer prints stays out of the table
    module = importlib.import_module(f"peer_{name.lower()}")
    in_worker["peer"] = module.Peer(Stage(shot, folder))
    return [" ".join(f"{key}={value}" for key, value in s.items()) for s in module.SETTINGS]


def render(setting: int, samples: int, seed: int) -> tuple[Floats, float]:
    result: tuple[Floats, float] = in_worker["peer"].render(setting, samples, seed)
    return result


class PeerProcess:
    def __init__(self, name: str, shot: Shot, folder: Path) -> None:
        # OSPRay needs the newer C++ runtime that comes with it.
        runtime = os.environ["CLTRACE_PEERS"] + "/lib/libstdc++.so.6"
        os.environ["LD_PRELOAD"] = runtime if name == "OSPRay" else ""
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        settings = self.pool.submit(start, name, shot, folder).result()
        del os.environ["LD_PRELOAD"]
        self.renderers = {f"{name} {s}": self.renderer(i) for i, s in enumerate(settings)}

    def renderer(self, setting: int) -> Renderer:
        return lambda samples, seed: self.pool.submit(render, setting, samples, seed).result()

    def close(self) -> None:
        # OSPRay's exit handlers can hang, so none are run.
        self.pool.submit(os._exit, 0)
        self.pool.shutdown()
