"""Turns keywords into settings and load options, through the library's table of options."""

import keyword
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._structs import Struct, c_string


class Option(NamedTuple):
    row: int
    is_setting: bool
    separator: str | None  # between the items of its text; a flag has none
    form: str | None


def _keyword_for(name: str) -> str:
    name = name.lstrip("-").replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


OPTIONS = {
    _keyword_for(name): Option(row, is_setting, separator, form)
    for row, (*names, is_setting, separator, form) in enumerate(_core.options())
    for name in names
    if name
}
# The command has these of its own too, but for `progress`.
FOR_RENDERING = {"device", "denoise", "env", "output", "progress", "quiet", "strict"}
FOR_VIEWS = {"turntable", "views", "spin"}


def is_for_loading(name: str) -> bool:
    return name in OPTIONS and not OPTIONS[name].is_setting


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if name in FOR_VIEWS:
            raise TypeError(f"{name} gives several images, so pass it to render_views")
        if name not in OPTIONS and name not in FOR_RENDERING:
            import difflib

            near = difflib.get_close_matches(name, [*OPTIONS, *FOR_RENDERING], 1)
            raise TypeError(f"there is no option {name}" + (f"; try {near[0]}" if near else ""))


def is_map(env: object) -> bool:
    """Whether the value of `env` is a picture, and not the name of a sky."""
    names = (OPTIONS["env"].form or "").split("|")
    return env is not None and not (isinstance(env, str) and env in names)


def is_camera_file(camera: Any) -> bool:
    return isinstance(camera, str | os.PathLike) and (c_string(camera).lower().endswith(b".json"))


def _item_text(name: str, item: object) -> str:
    if isinstance(item, np.generic):
        item = item.item()
    if isinstance(item, str | bytes | os.PathLike):
        return os.fsdecode(item)
    if isinstance(item, bool) or not isinstance(item, int | float | None):
        raise TypeError(f"{name} cannot take {item!r}")
    # A count may come as a float.
    return "" if item is None else repr(item).removesuffix(".0")


def _items(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)


def _texts(name: str, option: Option, value: Any) -> list[str | None]:
    """What would follow the option on the command line, each time that it is given."""
    if option.separator is None:
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        return [None] if value else []
    if option.separator == "=" and isinstance(value, Mapping):
        return [
            f"{axis}=" + ":".join(_item_text(name, end) for end in _items(ends))
            for axis, ends in value.items()
        ]
    texts = [_item_text(name, item) for item in _items(value)]
    return [*texts] if option.separator == "=" or not texts else [option.separator.join(texts)]


def _fill(struct: Struct, options: Mapping[str, Any]) -> Struct:
    for name, value in options.items():
        option = OPTIONS[name]
        for text in _texts(name, option, value) if value is not None else []:
            encoded = None if text is None else c_string(text)
            struct.kept.append(encoded)
            try:
                _core.option_parse(option.row, encoded, struct)
            except ValueError as error:
                raise ValueError(f"{name} {error}") from None
    return struct


def settings_for_cameras(options: Mapping[str, Any]) -> list[Struct]:
    """One, unless `camera` is a file that holds several."""
    own = {name: v for name, v in options.items() if name in OPTIONS and OPTIONS[name].is_setting}
    if is_map(own.get("env")):
        del own["env"]
    camera_file = own.pop("camera") if is_camera_file(own.get("camera")) else None
    given = _fill(Struct("settings", _core.default_settings()), own)
    all_settings = [given]
    if camera_file:
        listed = _core.settings_read_cameras(given, c_string(camera_file))
        all_settings = Struct.split_list("settings", listed)
    for settings in all_settings:
        settings.kept = given.kept
        _core.check_settings(settings)
    return all_settings


def load_options(options: Mapping[str, Any], settings: Struct | None = None) -> Struct:
    struct = Struct("load_options", _core.default_load_options(), settings=settings)
    own = {name: value for name, value in options.items() if is_for_loading(name)}
    frame = own.get("frame")
    if isinstance(frame, int | np.integer) and -(2**63) < frame < 0:
        struct.set(frame=np.uint64(int(own.pop("frame")) % 2**64))
    return _fill(struct, own)
