"""Makes the map and Mitsuba's images in this folder. Run it from the source tree's root."""

from pathlib import Path

import mitsuba as mi
import mitsuba_scene
import numpy as np

FOLDER = Path(__file__).parent


def write_sun_map() -> None:
    sky = np.full((512, 1024, 3), [0.1, 0.08, 0.06], np.float32)
    sky[:256] = [0.2, 0.3, 0.6]
    sky[:256, :300] = [0.6, 0.3, 0.2]
    sky[150:152, 850:852] = [30000, 27000, 22000]
    mi.Bitmap(sky).write(str(FOLDER / "sun.exr"))


mi.set_variant("llvm_ad_rgb")
write_sun_map()
scenes = {
    "cornell-box": (Path("examples/cornell-box.json"), None),
    "glass": (FOLDER / "glass.json", None),
    "sunlit": (FOLDER / "sunlit.json", FOLDER / "sun.exr"),
}
for name, (path, sky) in scenes.items():
    scene = mitsuba_scene.load(path, (48, 36), "multijitter", sky)
    image = np.mean([mi.render(scene, spp=4096, seed=seed).numpy() for seed in range(4)], axis=0)
    mi.Bitmap(image).write(str(FOLDER / f"{name}.pfm"))
