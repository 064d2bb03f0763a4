"""Makes scenes of files, arrays and other packages' objects."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._image import Image
from ._options import FOR_VIEWS, check_names, is_for_loading, is_map, load_options
from ._scene import Scene
from ._structs import Handle, Path, Struct, address, c_string, count_of, reals
from ._tables import is_from, table_of
from ._views import Cameras, list_views, one_view


def _load_trimesh(source: Any, options: Struct) -> Handle:
    import tempfile

    # Its colours of vertices and faces are sRGB, as PLY's are and glTF's are not.
    has_colors = getattr(getattr(source, "visual", None), "kind", None) in ("vertex", "face")
    extension = "glb" if hasattr(source, "geometry") or hasattr(source, "faces") else "ply"
    extension = "ply" if has_colors else extension
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "trimesh." + extension)
        source.export(path)
        return _core.scene_load(c_string(path), options)


def _load_particles(source: Any, options: dict[str, Any], settings: Struct) -> Handle:
    """Takes the options that are arrays, with one for each particle, out of `options`."""
    columns = dict(options.pop("columns", None) or {})
    if options.get("values") is not None:
        columns["values"] = options["values"]
        options["color_by"] = "values"
    options.pop("values", None)
    if np.ndim(options.get("radius", 0)) > 0:
        columns["radius"] = radii = reals("radius", options.pop("radius"), None)
        if np.isnan(radii).any():
            raise ValueError("radius must be finite")
    colors = options.pop("color") if np.ndim(options.get("color", 0)) > 1 else None
    pairs = options.get("bonds") if np.ndim(options.get("bonds", 0)) > 0 else None
    if pairs is not None:
        options["bonds"] = True
    check_names(options)
    table = table_of(source, columns, pairs)
    scene = _core.scene_load_table(table, load_options(options, settings))
    if colors is not None:
        count = table.get("count")
        spheres = Struct("spheres", count=count, colors=reals("color", colors, count, 3))
        _core.scene_set_spheres(scene, 1, spheres)
    return scene


def _adopt(handle: Handle, options: Mapping[str, Any]) -> Scene:
    scene = Scene()
    scene._shared.handle = handle
    scene._usual_options = {k: v for k, v in options.items() if not is_for_loading(k)}
    if is_map(options.get("env")):
        scene.set_environment(scene._usual_options.pop("env"))
    scene._pass_on_warnings(options)
    return scene


def _for_rendering(options: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in options.items() if k not in ("columns", "values")}


def _load(source: Any, options: dict[str, Any], settings: Struct) -> Scene:
    if isinstance(source, str | bytes | os.PathLike):
        check_names(options)
        handle = _core.scene_load(c_string(source), load_options(options, settings))
    elif is_from("trimesh", source) and hasattr(source, "export"):
        check_names(options)
        handle = _load_trimesh(source, load_options(options, settings))
    else:
        handle = _load_particles(source, options, settings)
    return _adopt(handle, options)


def load(source: Any, /, **options: Any) -> Scene:
    """Reads a file, an (N, 3) array, or an object of ASE, MDAnalysis or trimesh.

    The keywords are the command's options. Those of rendering become the scene's defaults.
    """
    check_names(_for_rendering(options))
    return _load(source, options, list_views(None, _for_rendering(options))[0][1])


def load_frames(
    paths: Path | Iterable[Path],
    /,
    start: int = 0,
    stop: int | None = None,
    step: int = 1,
    **options: Any,
) -> Iterator[Scene]:
    """The frames of one file or several in turn, which share a framing and a colour range."""
    one_view(options)
    start = count_of("start", start)
    end = 2**63 - 1 if stop is None else count_of("stop", stop)
    loading = load_options(options | {"frame": start})
    loading.set(frame_step=count_of("step", step, 1))
    listed = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    first, *later = (c_string(path) + b"\0" for path in listed)
    loading.kept += later
    pointers = np.array([address(path) for path in later], np.uintp)
    loading.set(later_paths=pointers, later_path_count=len(later))
    sequence = _core.sequence_open(first, loading, end)
    sky = Scene() if is_map(options.get("env")) else None
    if sky is not None:
        sky.set_environment(options.pop("env"))

    def next_frame() -> Scene:
        handle = _core.sequence_next(sequence)
        if sky is not None:
            with sky._shared.use() as lit:
                _core.scene_share_environment(handle, lit)
        return _adopt(handle, options)

    return (next_frame() for _ in range(start, _core.sequence_end(sequence), step))


def render(source: Any, /, **options: Any) -> Image:
    """Renders a Scene, or anything that `load` takes, as the command would."""
    if isinstance(source, Scene):
        return source.render(**options)
    with _load(source, options, one_view(_for_rendering(options))[1]) as scene:
        return scene.render()


def render_views(source: Any, /, cameras: Cameras = None, **options: Any) -> list[Image]:
    """The same for Scene.render_views."""
    if isinstance(source, Scene):
        return source.render_views(cameras, **options)
    cameras = None if cameras is None else list(cameras)
    views = list_views(cameras, _for_rendering(options))
    if not views:
        return []
    series = {name: options.pop(name) for name in FOR_VIEWS & options.keys()}
    with _load(source, options, views[0][1]) as scene:
        return scene.render_views(cameras, **series)
