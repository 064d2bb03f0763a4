// Turns mouse, touch and keys into calls of `actions`:
//   orbit(across, down), pan(across, down)    in pixels
//   zoom(factor)
//   point(x, y), center(x, y)                 for a click and a double click, in the window
//   hold(isHeld)                              while any pointer is down
//   home()

const CLICK_PIXELS = 5;
const DOUBLE_CLICK = { milliseconds: 400, pixels: 24 };
const KEY_PIXELS = 16;
const KEY_ZOOM = 1.12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const placeOf = (event) => ({ x: event.clientX, y: event.clientY, time: event.timeStamp });
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function watchPointers(element, actions) {
  const pointers = new Map();
  let isDrag = false;
  let lastClick = null;

  function click(place) {
    const isDouble =
      lastClick &&
      place.time - lastClick.time < DOUBLE_CLICK.milliseconds &&
      gap(place, lastClick) < DOUBLE_CLICK.pixels;
    lastClick = isDouble ? null : place;
    (isDouble ? actions.center : actions.point)(place.x, place.y);
  }

  function release(event) {
    if (!pointers.delete(event.pointerId) || pointers.size > 0) return;
    actions.hold(false);
    if (!isDrag && event.type === "pointerup" && event.button === 0) click(placeOf(event));
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.target.matches("[role=alert]")) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    isDrag = pointers.size > 1;
    actions.hold(true);
  });
  element.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    const now = placeOf(event);
    if (!before || (!isDrag && gap(before, now) < CLICK_PIXELS)) return;
    isDrag = true;
    pointers.set(event.pointerId, now);
    const [across, down] = [now.x - before.x, now.y - before.y];
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) {
      actions.pan(across / 2, down / 2);
      actions.zoom(Math.max(gap(now, other), 1) / Math.max(gap(before, other), 1));
    } else if (event.buttons > 1 || event.shiftKey || event.ctrlKey) {
      actions.pan(across, down);
    } else {
      actions.orbit(across, down);
    }
  });
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

function watchWheel(element, actions) {
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const steps = (event.ctrlKey ? 8 : 1) * pixels;
    actions.zoom(Math.exp(-Math.min(Math.max(steps, -300), 300) / 800));
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

function watchKeys(actions) {
  addEventListener("keydown", (event) => {
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const arrow = ARROWS[event.key]?.map((sign) => sign * KEY_PIXELS);
    if (arrow) (event.shiftKey ? actions.pan : actions.orbit)(...arrow);
    else if (event.key === "+" || event.key === "=") actions.zoom(KEY_ZOOM);
    else if (event.key === "-") actions.zoom(1 / KEY_ZOOM);
    else if (event.key === "Home" || event.key === "0") actions.home();
    else return;
    event.preventDefault();
  });
}

export function watchGestures(element, actions) {
  watchPointers(element, actions);
  watchWheel(element, actions);
  watchKeys(actions);
}
