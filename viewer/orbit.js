// Moves of a camera: { from, at, up, pole, fov, orthographic, aperture, focus }. Each returns a new
// one. The pole is the direction that stays up.

const RADIANS = Math.PI / 180;
const STEEPEST = 89.9 * RADIANS;

const step = (a, b, times) => a.map((value, i) => value + times * b[i]);
const minus = (a, b) => step(a, b, -1);
const scale = (a, times) => a.map((value) => value * times);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [1, 2, 3].map((i) => a[i % 3] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i % 3]);
const unit = (a) => scale(a, 1 / Math.hypot(...a));
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const distanceOf = (camera) => Math.hypot(...minus(camera.at, camera.from));
const slopeOf = (camera) => Math.tan((camera.fov * RADIANS) / 2);

function axesOf(camera) {
  const forward = unit(minus(camera.at, camera.from));
  const right = unit(cross(forward, camera.up));
  return { forward, right, up: cross(right, forward) };
}

// The angles are in radians: round the pole, and up toward it.
export function orbit(camera, turn, rise) {
  const { pole } = camera;
  const { forward, up } = axesOf(camera);
  const height = -dot(forward, pole);
  // From straight above or below, only the picture's top tells which way the camera faces.
  const outward = Math.abs(height) < 1 - 1e-9 ? scale(forward, -1) : scale(up, -height);
  const level = unit(step(outward, pole, -dot(outward, pole)));
  const turned = step(scale(level, Math.cos(turn)), cross(pole, level), Math.sin(turn));
  const elevation = clamp(Math.asin(clamp(height, -1, 1)) + rise, -STEEPEST, STEEPEST);
  const back = step(scale(turned, Math.cos(elevation)), pole, Math.sin(elevation));
  return { ...camera, from: step(camera.at, back, distanceOf(camera)), up: pole };
}

// The scene moves right and down by so many heights of the picture.
export function pan(camera, across, down) {
  const { right, up } = axesOf(camera);
  const height = 2 * distanceOf(camera) * slopeOf(camera);
  const shift = step(scale(right, -across * height), up, down * height);
  return { ...camera, from: step(camera.from, shift, 1), at: step(camera.at, shift, 1) };
}

// Things grow by the factor, and what was sharp stays so. An orthographic camera stays where it is,
// since nearer it would only cut into the scene.
export function zoom(camera, factor) {
  if (camera.orthographic) {
    const fov = (2 * Math.atan(slopeOf(camera) / factor)) / RADIANS;
    return { ...camera, fov: clamp(fov, 1e-3, 170) };
  }
  const before = distanceOf(camera);
  const after = Math.max(before / factor, 1e-9 * Math.hypot(...camera.at));
  const shifted = camera.focus + after - before;
  const focus = shifted > after / 100 ? shifted : after;
  const from = step(camera.at, axesOf(camera).forward, -after);
  return { ...camera, from, focus, aperture: (camera.aperture * focus) / camera.focus };
}

// Goes that share of the way to looking at `center`, with `point` sharp.
export function centerOn(camera, center, point, share) {
  const shift = scale(minus(center, camera.at), share);
  const { forward } = axesOf(camera);
  const sideways = step(shift, forward, -dot(shift, forward));
  const from = camera.orthographic ? step(camera.from, sideways, 1) : camera.from;
  const moved = { ...camera, from, at: step(camera.at, shift, 1) };
  const depth = Math.abs(dot(minus(point, from), axesOf(moved).forward));
  const slope =
    slopeOf(camera) * (camera.orthographic ? distanceOf(camera) / distanceOf(moved) : 1);
  return {
    ...moved,
    fov: (2 * Math.atan(slope)) / RADIANS,
    focus: camera.focus + share * (depth - camera.focus),
  };
}

export function optionsOf(camera) {
  const names = ["from", "at", "up", "fov", "aperture", "focus"];
  const texts = Object.fromEntries(names.map((name) => [name, String(camera[name])]));
  return { ...texts, orthographic: camera.orthographic };
}
