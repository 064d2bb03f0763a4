"""cltrace serve, with no browser."""

import json
import os
import re
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from inputs import MARKUP, SMALL, pixels, pixels_of_command, write_atoms, write_model
from served import Client, Server

Serve = Callable[..., Server]
MOVE = {"from": "3,4,9", "at": "0,0,0", "up": "0,1,0"}


def check_command(client: Client, change: dict[str, Any] | None = None) -> Any:
    """The finished picture and the download must both be the command's."""
    state = client.finish(client.change(change) if change else 0)
    expected = pixels_of_command(state["command"])
    assert np.array_equal(pixels(client.picture), expected), state["command"]
    assert np.array_equal(pixels(client.get("picture.png")), expected), state["command"]
    return expected


def check_changes(client: Client, changes: list[dict[str, Any]]) -> None:
    first = last = check_command(client)
    for change in changes:
        picture = check_command(client, change)
        assert not np.array_equal(picture, last), change
        last = picture
    assert np.array_equal(check_command(client, {"reset": "all"}), first)


def test_it_listens_on_loopback_with_a_new_token_and_tells_how_to_forward(serve: Serve) -> None:
    one, other = (serve(write_atoms(), *SMALL) for _ in range(2))
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", one.address)
    assert Client(one.address).folder != Client(other.address).folder
    port = Client(one.address).port
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listeners = [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
    assert listeners == [f"0100007F:{port:04X}"]
    second = subprocess.run(["cltrace", "serve", "--port", str(port)], capture_output=True)
    assert second.returncode == 1 and f"port {port}: Address already".encode() in second.stderr
    one.close()
    assert f"ssh -N -L {port}:127.0.0.1:{port} " in one.messages
    assert Client(serve("atoms.xyz", *SMALL, "--port", str(port)).address).port == port


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.xyz b.xyz", 2, "one input"),
        ("--port 65536", 2, "--port"),
        ("missing.xyz", 1, "missing.xyz"),
    ],
)
def test_a_wrong_start_prints_no_address(arguments: str, status: int, message: str) -> None:
    done = subprocess.run(["cltrace", "serve", *arguments.split()], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr


def test_only_the_token_from_the_viewers_own_page_gets_in(serve: Serve) -> None:
    client = Client(serve(write_atoms(), *SMALL).address)
    token = client.folder.strip("/")
    near = token[:-1] + ("1" if token[-1] == "0" else "0")
    body = json.dumps(MOVE).encode()
    for folder in ("/", f"/{near}/", f"/{token[:-1]}/", f"/{token}0/", f"/x/{token}/"):
        for page in ("", "main.js", "news", "picture.png"):
            assert client.request("GET", folder + page)[0] == 403
        assert client.request("POST", folder + "change", body)[0] == 403
    for host in ("example.com", "localhost.example.com", "127.0.0.1:80@example.com", ""):
        assert client.request("GET", "", Host=host)[0] == 403
    for origin in ("http://example.com", "null", "http://127.0.0.1:1", "http://127.0.0.1"):
        assert client.request("POST", "change", body, Origin=origin)[0] == 403
    assert client.finish()["change"] == 0
    # A forwarded port need not have the same number.
    forwarded = {"Host": "localhost:9", "Origin": "http://localhost:9"}
    assert client.request("POST", "change", body, **forwarded)[0] == 200
    assert client.request("GET", f"/{token}")[0] == 302


def test_bad_requests_change_nothing(serve: Serve) -> None:
    client = Client(serve(write_atoms(), *SMALL).address)
    before = client.finish()["command"]
    making = "cltrace atoms.xyz -q --resolution 8x4 -o sky.pfm --write-camera"
    subprocess.run(making.split(), check=True)
    files = set(os.listdir())
    assert {"sky.pfm", "sky.camera.json"} <= files
    refused: list[tuple[Any, str]] = [
        ({"env": "sky.pfm"}, "cannot name a file"),
        ({"camera": "sky.camera.json"}, "cannot name a file"),
        ({"camera": "sky.camera.JSON"}, "cannot name a file"),
        *(({name: "x.png"}, "cannot change") for name in ("output", "checkpoint", "topology")),
        ({"where": "--output=x.png"}, "two dashes"),
        ({"where": "nonsense < 3"}, "nonsense"),
        ({"resolution": "4097x10"}, "at most 4096x4096"),
        ({"fov": "180"}, "fov"),
        ({"fov": 20}, "must be a text"),
        ({"fov": True}, "a number"),
        ({"exposure": "1", "from": "nan,0,0"}, "three numbers"),
        ({"from": "0,0,0", "at": "0,0,0"}, "the point that it looks at"),
        ({"frame": "3"}, "frame"),
        ({"reset": "world"}, "camera or all"),
        ([], "JSON object"),
    ]
    for request, message in refused:
        status, reply = client.request("POST", "change", json.dumps(request).encode())
        assert status == 400 and message in reply.decode(), (request, reply)
    for body in (b"", b"{", b"\xff\0", b"[" * 8000, b'{"x": 2, "y": 0}'):
        assert client.request("POST", "pick", body)[0] == 400
    assert client.request("POST", "change", b"", **{"Content-Length": "8193"})[0] == 413
    assert client.request("POST", "change", b"", **{"Transfer-Encoding": "chunked"})[0] == 411
    assert client.request("GET", "change")[0] == client.request("PUT", "")[0] == 405
    for path in ("atoms.xyz", "../atoms.xyz", "%2e%2e/atoms.xyz"):
        assert client.request("GET", path)[0] == 404
    client.version = 0
    client.read_news()
    assert (client.state["change"], client.state["command"]) == (0, before)
    assert client.state["activity"] == "done" and set(os.listdir()) == files
    check_command(client, MOVE)


def test_clients_that_vanish_or_stall_hold_nobody_up(serve: Serve) -> None:
    client = Client(serve(write_atoms(), *SMALL).address)
    head = "HTTP/1.1\r\nHost: localhost\r\n"
    starts = [
        f"GET {client.folder}news?after=99999 {head}\r\n",
        f"GET {client.folder}picture.png {head}\r\n",
        f"POST {client.folder}change {head}Content-Length: 100\r\n\r\n{{",
        f"GET {client.folder} {head}Filler: {'x' * 40000}",
        "\x16\x03\x01 not HTTP\r\n\r\n",
        "",
    ]
    sockets = [socket.create_connection(("127.0.0.1", client.port)) for _ in 2 * starts]
    for connection, start in zip(sockets, 2 * starts, strict=True):
        connection.sendall(start.encode())
    for connection in sockets[: len(starts)]:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.close()
    check_command(client, MOVE)
    for connection in sockets:
        connection.close()


def test_two_tabs_share_one_view(serve: Serve) -> None:
    address = serve(write_atoms(), *SMALL).address
    tabs = [Client(address), Client(address)]

    def slide(tab: Client, name: str) -> list[int]:
        return [tab.change({name: str(step / 10)}) for step in range(1, 11)]

    with ThreadPoolExecutor() as pool:
        numbers = sum(pool.map(slide, tabs, ["exposure", "env-rotate"]), [])
    assert sorted(numbers) == list(range(1, 21))
    for tab in tabs:
        options = tab.finish(20)["options"]
        assert (options["exposure"], options["env-rotate"]) == (1, 1)
        check_command(tab)


def cpu_ticks(server: Server) -> int:
    return sum(map(int, Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]))


def test_a_move_cuts_a_long_render_short_and_a_finished_one_idles(serve: Serve) -> None:
    server = serve(write_atoms(), "--resolution", "800x600", "--samples", "1000000")
    client = Client(server.address)
    client.wait(lambda state: state["activity"] == "rendering")
    number = client.change(MOVE)
    picture = client.wait(lambda state: state["picture"]["change"] == number)["picture"]
    assert picture["samples"] < 1000000 and picture["raysASecond"] > 0
    assert pixels(client.get("picture.png")).shape == (600, 800, 4)
    assert client.finish(client.change({"samples": "1"}))["picture"]["samples"] == 1
    before = cpu_ticks(server)
    time.sleep(1)
    assert cpu_ticks(server) - before < 20


def test_the_command_gives_each_view_of_particles(serve: Serve) -> None:
    name = write_atoms(os.fsdecode(b"-it's $(touch run) `x` \\ !\n\xff.xyz"))
    client = Client(serve(*SMALL, "--margin", "0.2", "--strict", "--", name).address)
    changes: list[dict[str, Any]] = [
        {"view": "top"},
        {"frame": "2"},
        MOVE,
        {**MOVE, "aperture": "1", "focus": "5"},
        {**MOVE, "aperture": "0", "fov": "50", "orthographic": True},
        {"exposure": "-1"},
        {"env-rotate": "90"},
        {"background": "white"},
        {"transparent": True},
        {"color-by": "charge", "colormap": "magma"},
        {"where": "element != 'C' and x < 9"},
        {"resolution": "320x240", "legend": True},
        {"samples": "5"},
        {"env": "none"},
    ]
    check_changes(client, changes)
    assert client.state["input"]["frames"] == 3 and not Path("run").exists()


@pytest.mark.parametrize("has_rig", [False, True])
def test_the_command_gives_each_view_of_a_model(serve: Serve, has_rig: bool) -> None:
    client = Client(serve(write_model(has_rig=has_rig), *SMALL).address)
    # The file's sun leaves the back dark, so from there the command would add the studio.
    changes = [MOVE, {"time": "1"}, {"animation": MARKUP}, {**MOVE, "from": "1,2,-6"}]
    changes += [{"view": "left"}, {"time": "2"}, MOVE] + has_rig * [{"camera": MARKUP}]
    check_changes(client, changes)


@pytest.mark.parametrize(
    "options",
    [
        "--crop 8,8,40,30 --seed 3 --tonemap agx --passes depth --checkpoint saved",
        "--frame -1 --where x<9 --where x>-1 --style all:radius=1 --noise 0.1 --env sky.pfm",
        "--camera sky.camera.json",
    ],
)
def test_the_commands_options_are_the_start(serve: Serve, options: str) -> None:
    first = f"cltrace {write_atoms()} -q --view left --resolution 64x48 -o sky.pfm --write-camera"
    subprocess.run(first.split(), check=True)
    client = Client(serve("atoms.xyz", *SMALL, *options.split()).address)
    client.finish()
    assert not Path("saved").exists()
    words = " ".join(f"'{word}'" for word in ("atoms.xyz", *SMALL, *options.split()))
    assert np.array_equal(check_command(client), pixels_of_command(f"cltrace {words}"))
    Path("saved").unlink(missing_ok=True)
    check_command(client, MOVE)


def test_a_series_shows_its_first_picture_and_a_time_limit_ends(serve: Serve) -> None:
    arguments = [write_atoms(), *SMALL, "--frames", "1:3", "--turntable", "4", "-o", "##.png"]
    subprocess.run(["cltrace", "-q", *arguments], check=True)
    client = Client(serve(*arguments).address)
    client.finish()
    assert np.array_equal(pixels(client.picture), pixels(Path("01.png").read_bytes()))
    check_command(client, {"frame": "0"})
    assert Client(serve("atoms.xyz", "--time-limit", "0.1").address).finish()["picture"]["samples"]


@pytest.mark.parametrize("more", [[], ["--frames", "all", "-o", "##.png"]])
def test_a_sequence_has_the_frames_of_all_its_files(serve: Serve, more: list[str]) -> None:
    inputs = [write_atoms("1.xyz"), write_atoms("2.xyz", middle="N")]
    client = Client(serve("--sequence", *inputs, *SMALL, "--device=reference", *more).address)
    assert client.finish()["input"]["frames"] == 6
    if not more:
        check_command(client)
    assert check_command(client, {"frame": "4"})[..., 2].std() > 10


def test_denoising_gives_the_commands_picture(serve: Serve) -> None:
    client = Client(serve(write_atoms(), *SMALL).address)
    check_changes(client, [{"denoise": True}, {"exposure": "1"}, MOVE])


@pytest.mark.parametrize("options", ["", "--orthographic --crop 100,20,180,200 --legend"])
def test_a_pick_agrees_with_the_id_pass_and_the_camera_file(serve: Serve, options: str) -> None:
    client = Client(
        serve(write_atoms(), "--resolution=320x240", "--spp=1", *options.split()).address
    )
    height, width, _ = pixels_of_command(
        client.finish()["command"], "--passes id --write-camera"
    ).shape
    assert client.get("camera.json") == Path("out.camera.json").read_bytes()
    ids = np.frombuffer(Path("out.id.pfm").read_bytes()[-4 * width * height :], "<f4")
    ids = ids.reshape(height, width)[::-1]
    elements = set()
    for y in range(5, height, 23):
        for x in range(5, width, 23):
            hit = client.post("pick", {"x": (x + 0.5) / width, "y": (y + 0.5) / height})
            assert (hit["id"] if hit else 0) == ids[y, x]
            elements.add(hit and (hit["id"], hit["element"], *hit["center"]))
    assert {None, (1, "O", 0, 0, 0), (2, "H", 1.5, 0, 0)} <= elements


def test_a_changed_file_is_loaded_again_and_a_broken_one_is_not(serve: Serve) -> None:
    client = Client(serve(write_atoms(), *SMALL).address)
    first = check_command(client)
    camera = client.state["camera"]

    Path("atoms.xyz").write_text("3\n\nO 0 0 0\nH one 0 0\n")
    assert "atoms.xyz:4" in client.wait(lambda state: state["error"])["error"]
    assert np.array_equal(pixels(client.picture), first)
    assert np.array_equal(pixels(client.get("picture.png")), first)

    Path("new.xyz").write_text("2\n\nN 0 0 0\nS 0 40 0\n")
    Path("new.xyz").replace("atoms.xyz")
    state = client.finish(1)
    assert (state["error"], state["input"]["spheres"]) == ("", 2)
    assert state["camera"]["from"] == pytest.approx(camera["from"], abs=1e-3)
    assert not np.array_equal(check_command(client), first)


def test_a_file_that_the_input_names_is_watched_too(serve: Serve) -> None:
    scene = {"objects": [{"type": "particles", "file": write_atoms()}]}
    Path("scene.json").write_text(json.dumps(scene))
    client = Client(serve("scene.json", *SMALL, "--env", "studio").address)
    first = check_command(client)
    write_atoms(middle="N")
    client.finish(1)
    assert not np.array_equal(check_command(client), first)
