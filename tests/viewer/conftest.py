import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from served import Server


@pytest.fixture
def serve(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Callable[..., Server]]:
    """Starts servers in an empty folder."""
    monkeypatch.chdir(tmp_path)
    if prefix := os.environ.get("CLTRACE_OIDN"):
        # As if it had been installed in the home folder. The kernels' cache stays where it is.
        Path("oidn").symlink_to(prefix)
        cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
        monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
        monkeypatch.setenv("HOME", str(tmp_path))
    with ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(closing(Server(*arguments)))
