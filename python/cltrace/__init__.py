"""A path tracer for any OpenCL device: files and arrays in, pictures out."""

from . import _core
from ._devices import DeviceInfo, devices
from ._errors import Error, InputWarning
from ._image import Image
from ._legend import Legend
from ._looks import Light, Material
from ._objects import Object
from ._rays import Hits
from ._scene import Scene
from ._shapes import Cylinders, Mesh, Quads, Spheres
from ._sources import load, load_frames, render, render_views

__version__: str = _core.version()
__all__ = [
    "Cylinders",
    "DeviceInfo",
    "Error",
    "Hits",
    "Image",
    "InputWarning",
    "Legend",
    "Light",
    "Material",
    "Mesh",
    "Object",
    "Quads",
    "Scene",
    "Spheres",
    "devices",
    "load",
    "load_frames",
    "render",
    "render_views",
]
