"""Series of views of one scene."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._options import check_names, settings_for_cameras
from ._structs import Struct, count_of

Cameras: TypeAlias = Iterable[Mapping[str, Any]] | None
# The keywords of one picture, and its settings.
View: TypeAlias = tuple[Mapping[str, Any], Struct]


def list_views(cameras: Cameras, given: Mapping[str, Any]) -> list[View]:
    options = dict(given)
    turntable, views, spin = (options.pop(name, None) for name in ("turntable", "views", "spin"))
    if sum(series is not None for series in (cameras, turntable, views)) > 1:
        raise ValueError("give only one of cameras, turntable and views")
    if spin and turntable is None:
        raise ValueError("spin needs turntable")
    result: list[View] = []
    for camera in [{}] if cameras is None else cameras:
        own = {**options, **camera}
        check_names(own)
        result += [(own, settings) for settings in settings_for_cameras(own)]
    if turntable is None and views is None:
        return result
    if len(result) > 1:
        raise ValueError("turntable and views need one camera, and the file has several")
    count = count_of("the number of views", views if turntable is None else turntable, 1)
    first = result.pop()[1]
    for number in range(count):
        settings = Struct("settings", first)
        settings.kept = first.kept
        if turntable is None:
            _core.settings_spread_view(settings, number, count)
        else:
            turn = 360 * number / count
            settings.set(turn=turn, light_turn=turn if spin else None)
        result.append((options, settings))
    return result


def one_view(options: Mapping[str, Any]) -> View:
    check_names(options)
    views = list_views(None, options)
    if len(views) > 1:
        raise ValueError("the camera file has several cameras, so pass it to render_views")
    return views[0]
