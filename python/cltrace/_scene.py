"""A scene, which is built, edited, rendered and traced."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._devices import Shared, open_denoiser, open_device
from ._errors import warn
from ._image import PASSES, Image, written_by
from ._legend import Legend, read_legend
from ._looks import Light, Material
from ._objects import Object
from ._options import check_names, is_for_loading, is_map, load_options
from ._progress import Progress
from ._rays import Hits, Rays
from ._shapes import Cylinders, Mesh, Quads, Spheres
from ._structs import Handle, Path, Struct, affine, c_string, doubles, each, reals
from ._views import Cameras, View, list_views, one_view

_Kind = TypeVar("_Kind", bound=Object)
_SUNS_DEGREES = 0.53
_DENOISERS_PASSES = [PASSES.index("normal"), PASSES.index("albedo")]


class Scene:
    """It starts empty, and the studio lights it until it has a light or a sky of its own.

    Colours are linear RGB from 0 to 1. After an edit, only what changed is built again.
    """

    def __init__(self) -> None:
        self._shared = Shared("scene", _core.scene_create())
        self._renderer: tuple[Shared, Handle] | None = None
        self._usual_options: dict[str, Any] = {}
        self._warning_count = 0

    def _new(self, kind: type[_Kind], **given: Any) -> _Kind:
        made = kind(self._shared)
        made._apply({name: value for name, value in given.items() if value is not None}, True)
        return made

    def add_spheres(
        self,
        centers: ArrayLike,
        radius: ArrayLike = 0.5,
        color: ArrayLike | None = None,
        *,
        material: Material | None = None,
        values: ArrayLike | None = None,
        colormap: str | None = None,
        color_range: tuple[float | None, float | None] | None = None,
        color_scale: str | None = None,
        opacity: ArrayLike | None = None,
        centers_end: ArrayLike | None = None,
    ) -> Spheres:
        """Radius, color and opacity are one, or one each. Values go through the colour map."""
        return self._new(
            Spheres, centers=np.asarray(centers), radius=radius, color=color, material=material,
            values=values, colormap=colormap, color_range=color_range, color_scale=color_scale,
            opacity=opacity, centers_end=centers_end,
        )  # fmt: skip

    def add_cylinders(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        radius: ArrayLike = 0.1,
        color: ArrayLike | None = None,
        *,
        material: Material | None = None,
    ) -> Cylinders:
        """Their ends are open. Radius and color are one, or one each."""
        places = {"starts": np.asarray(starts), "ends": np.asarray(ends)}
        return self._new(Cylinders, **places, radius=radius, color=color, material=material)

    def add_quads(
        self,
        corners: ArrayLike,
        u: ArrayLike,
        v: ArrayLike,
        color: ArrayLike | None = None,
        *,
        material: Material | None = None,
    ) -> Quads:
        """Parallelograms with the edges u and v, whose fronts face u x v."""
        places = {"corners": np.asarray(corners), "u": np.asarray(u), "v": np.asarray(v)}
        return self._new(Quads, **places, color=color, material=material)

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        color: ArrayLike | None = None,
        *,
        material: Material | None = None,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        copies: ArrayLike | None = None,
    ) -> Mesh:
        """Triangles. Color is one, or one for each vertex. `copies` are 4x4 matrices."""
        return self._new(
            Mesh, vertices=np.asarray(vertices), faces=np.asarray(faces), color=color,
            material=material, normals=normals, uvs=uvs, copies=copies,
        )  # fmt: skip

    def add_plane(
        self,
        point: ArrayLike = (0, 0, 0),
        normal: ArrayLike = (0, 1, 0),
        color: ArrayLike | None = None,
        *,
        material: Material | None = None,
    ) -> Object:
        """An infinite one."""
        place = doubles("point", point, 3), doubles("normal", normal, 3)
        plane = self._new(Object)
        plane._given = {"color": color, "material": material}
        plane._add(_core.scene_add_plane, *place, plane._one_material(plane._given))
        return plane

    def add_file(self, path: Path, transform: ArrayLike | None = None, **options: Any) -> Object:
        """The meshes of a model, or the particles of a file, as one object."""
        check_names(options)
        for name in options.keys() - {"strict"}:
            if not is_for_loading(name):
                raise TypeError(f"{name} is an option of render")
        pose = (
            None if transform is None else reals("transform", affine("transform", transform), 3, 4)
        )
        added = self._new(Object)
        added._add(_core.scene_add_file, c_string(path), load_options(options), pose)
        self._pass_on_warnings(options)
        return added

    def add_material(self, type: str = "pbr", **members: Any) -> Material:
        """The types are diffuse, metal, glass, light and pbr, as in a scene file."""
        return Material._add(self._shared, type, **members)

    def add_light(self, type: str = "point", *, color: ArrayLike = 1, **members: Any) -> Light:
        """A point, a spot or a sun, whose direction is toward it. Color is the irradiance."""
        if type == "sun":
            members.setdefault("angle", _SUNS_DEGREES)
        return Light._add(self._shared, type=type, color=color, **members)

    def set_sky(self, bottom: ArrayLike, top: ArrayLike | None = None) -> None:
        """Replaces the environment with a radiance, or a gradient of two."""
        ends = [bottom, bottom if top is None else top]
        with self._shared.use() as scene:
            _core.scene_set_sky(scene, *(each("sky", end, 3).astype(np.float64) for end in ends))

    def set_environment(self, picture: Path | ArrayLike) -> None:
        """Replaces it with a latitude-longitude map: a file, or linear (height, width, 3)."""
        with self._shared.use() as scene:
            if isinstance(picture, str | bytes) or hasattr(picture, "__fspath__"):
                _core.scene_load_environment(scene, c_string(picture))  # type: ignore[arg-type]
            else:
                rgb = reals("the map", picture, None, None, 3)
                _core.scene_set_environment_map(scene, Struct.array(rgb), *rgb.shape[1::-1])

    def set_time(self, seconds: float) -> None:
        """Poses a model's animation."""
        with self._shared.use() as scene:
            _core.scene_set_time(scene, float(seconds))

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The least and the most x, y and z, of all but planes."""
        with self._shared.use() as scene:
            return np.reshape(
                Struct("scene_info", _core.scene_describe(scene)).get("bounds"), (2, 3)
            )

    @property
    def info(self) -> dict[str, Any]:
        """What the command's --info prints."""
        import json

        with self._shared.use() as scene:
            return dict(
                json.loads(written_by(lambda to: _core.scene_write_info(scene, to), "info"))
            )

    @property
    def legend(self) -> Legend:
        """What the colours of its particles mean."""
        with self._shared.use() as scene:
            return read_legend(Struct("legend", _core.scene_legend(scene)))

    def render(self, **options: Any) -> Image:
        """The keywords are the command's options, with _ for -. `time` poses a model."""
        return self._render([one_view(self._usual_options | options)])[0]

    def render_views(self, cameras: Cameras = None, **options: Any) -> list[Image]:
        """An image for each of `cameras`, which are dicts of keywords.

        In their place, give turntable=N, views=N, or a camera file with a list.
        """
        return self._render(list_views(cameras, self._usual_options | options))

    def trace(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        start: ArrayLike | None = None,
        limit: ArrayLike | None = None,
        time: ArrayLike | None = None,
        device: object = None,
    ) -> Hits:
        """The first hit of each ray between `start` and `limit`. The arrays are broadcast."""
        rays = Rays(origins, directions, start=start, limit=limit, time=time)
        with self._use_renderer(device) as renderer:
            return rays.closest(renderer)

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        start: ArrayLike | None = None,
        limit: ArrayLike | None = None,
        time: ArrayLike | None = None,
        device: object = None,
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything, which is quicker than `trace`."""
        rays = Rays(origins, directions, start=start, limit=limit, time=time)
        with self._use_renderer(device) as renderer:
            return rays.blocked(renderer)

    def save_camera(self, image: Image, path: Path) -> None:
        """Writes the camera of one of its images, as --write-camera does."""
        with self._shared.use() as scene, image._shared.use() as picture:
            _core.image_write_camera(picture, scene, c_string(path))

    def close(self) -> None:
        """Frees its memory now. Its images stay."""
        if self._shared.handle is not None:
            with self._shared.use():
                self._shared.handle = self._renderer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be pickled; send its path or its arrays")

    def _pass_on_warnings(self, options: Mapping[str, Any]) -> None:
        while True:
            with self._shared.use() as scene:
                message = _core.scene_warning(scene, self._warning_count)
            if message is None:
                return
            self._warning_count += 1
            warn(message, bool(options.get("strict")))

    @contextmanager
    def _use_renderer(self, selector: object) -> Iterator[Handle]:
        device = open_device(self._usual_options.get("device") if selector is None else selector)
        with self._shared.use() as scene, device.use() as opened:
            if not self._renderer or self._renderer[0] is not device:
                self._renderer = device, _core.renderer_create(opened, scene)
            yield self._renderer[1]

    def _render(self, views: list[View]) -> list[Image]:
        for options, _ in views:
            for name in options.keys() - {"time"}:
                if is_for_loading(name):
                    raise TypeError(f"{name} is an option of cltrace.load")
            if options.get("output") is not None and len(views) > 1:
                raise TypeError("output names one file; call save on each image")
        progress = Progress(views[0][0] if views else {}, len(views))
        images = []
        try:
            for options, settings in views:
                images.append(self._render_view(options, settings, progress))
                progress.pictures_done += 1
        finally:
            progress.erase()
        return images

    def _render_view(
        self, options: Mapping[str, Any], settings: Struct, progress: Progress
    ) -> Image:
        if is_map(options.get("env")):
            self.set_environment(options["env"])
        if options.get("time") is not None:
            self.set_time(options["time"])
        denoiser = open_denoiser() if options.get("denoise") else None
        wanted = settings.get("passes")
        helpers = [layer for layer in _DENOISERS_PASSES if denoiser and not wanted >> layer & 1]
        settings.set(passes=wanted | sum(1 << layer for layer in helpers))
        with self._use_renderer(options.get("device")) as renderer:
            handle = _core.render(renderer, settings, progress)
        if denoiser:
            with denoiser.use() as opened:
                _core.denoise(opened, handle)
        for layer in helpers:
            _core.image_drop_pass(handle, layer)
        if message := _core.image_warning(handle):
            warn(message)
        image = Image(handle)
        if options.get("output") is not None:
            image.save(options["output"])
        return image
