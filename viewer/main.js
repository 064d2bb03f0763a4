// The viewer's page. The server holds the state, and the page shows it and asks for changes.

import { watchGestures } from "./gestures.js";
import { ask, Changes, followNews, post } from "./link.js";
import { centerOn, optionsOf, orbit, pan, zoom } from "./orbit.js";
import { SIZES, showPanel, watchPanel } from "./panel.js";

const MOST_PIXELS_A_SIDE = 4096;
const PATIENCE_MILLISECONDS = 400;
const GLIDE_MILLISECONDS = 250;
const ACTIVITIES = {
  loading: "Loading",
  compiling: "Compiling kernels",
  moving: "Rendering",
  rendering: "Rendering",
  denoising: "Denoising",
  done: "Finished",
};

const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const canvas = byId("picture");
const changes = new Changes(onReply);

let state = null;
let camera = null; // ahead of the state's while the user moves it
let isHeld = false;
let fitsWindow = false;
let refusal = ""; // of this page's last request
let isLost = false;
let lastPictureTime = 0;

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function setText(id, text) {
  // Replacing it with the same would drop a selection.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function showStatus() {
  const message = isLost
    ? "The viewer does not answer. Is it still running?"
    : refusal || state.error;
  setText("error", message);
  byId("error").hidden = !message;
  if (isLost) {
    setText("activity", "Offline");
    return;
  }
  const { picture, options, activity } = state;
  const isBehind = !changes.areIn(picture.change) || picture.samples === 0;
  const isSlow = performance.now() - lastPictureTime > PATIENCE_MILLISECONDS;
  const waits = isBehind && !["loading", "compiling"].includes(activity) && !state.error;
  setText("activity", waits ? (isSlow ? "Preparing" : "Rendering") : ACTIVITIES[activity]);
  const samples = picture.isDraft ? 0 : picture.samples;
  const isDone = activity === "done";
  setText(
    "samples",
    `${isDone ? "" : `${samples} of `}${count(isDone ? samples : options.samples, "sample")}`,
  );
  setText("speed", `${(picture.raysASecond / 1e6).toFixed(1)} million rays/s`);
  byId("progress").value = isDone ? 0 : samples / options.samples;
}

function showInput({ input, device, picture }) {
  const name = input.name.split("/").at(-1);
  document.title = `${name} · cltrace`;
  setText("name", name);
  const counts = [
    input.triangles > 0 && count(input.triangles, "triangle"),
    input.spheres > 0 && count(input.spheres, input.kind === "particles" ? "particle" : "sphere"),
    `${picture.width} × ${picture.height}`,
  ];
  setText("counts", counts.filter(Boolean).join(" · "));
  setText("device", device);
  byId("save-picture").download = `${name.split(".")[0]}.png`;
  byId("save-camera").download = `${name.split(".")[0]}.camera.json`;
}

// Lines break between options, and not at their dashes.
function showCommand(command) {
  if (byId("command").textContent === command) return;
  const span = (textContent) => Object.assign(document.createElement("span"), { textContent });
  byId("command").replaceChildren(...command.split(/(?<= )(?=--)/).map(span));
}

function layOut() {
  const { width, height } = state.picture;
  const scale = Math.min(stage.clientWidth / width, stage.clientHeight / height);
  canvas.style.width = `${width * scale}px`;
  canvas.style.height = `${height * scale}px`;
}

// The controls follow the server only when it has caught up, or they would jump back.
function show() {
  if (changes.areIn(state.change) && state.activity !== "loading") {
    if (!isHeld) camera = state.camera;
    showPanel(state, fitsWindow);
  }
  showInput(state);
  showCommand(state.command);
  showStatus();
}

function onReply(message) {
  refusal = message;
  if (state) show();
}

function onNews({ bitmap, ...news }) {
  const isFirst = !state;
  state = news.isCompiling ? { ...news.state, activity: "compiling" } : news.state;
  isLost = false;
  if (isFirst) {
    camera = state.camera;
    // One that was chosen in another tab, or before a reload, stays.
    if (!SIZES.includes(state.options.resolution)) resetSize();
  }
  if (bitmap) {
    canvas.width = bitmap.width;
    canvas.height = bitmap.height;
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    canvas.classList.toggle("transparent", Boolean(state.options.transparent));
    bitmap.close();
    lastPictureTime = performance.now();
    layOut();
  }
  show();
}

function onLoss() {
  isLost = true;
  showStatus();
}

function change(options) {
  if (!state) return;
  byId("label").hidden = true;
  changes.send(options);
  showStatus();
}

function move(moved) {
  if (!state) return;
  camera = moved(camera);
  byId("hint").classList.add("seen");
  change(optionsOf(camera));
}

function fitWindow() {
  const sides = [stage.clientWidth, stage.clientHeight];
  // On a small screen the device can afford a pixel for each of the screen's own.
  const density = Math.min(devicePixelRatio, Math.max(Math.sqrt(5e5 / (sides[0] * sides[1])), 1));
  const bounded = (side) => Math.min(Math.max(Math.round(side * density), 16), MOST_PIXELS_A_SIDE);
  const resolution = sides.map(bounded).join("x");
  if (!changes.areIn(state.change) || resolution !== state.options.resolution)
    change({ resolution });
}

function resize(size) {
  fitsWindow = size === "fit";
  if (fitsWindow) fitWindow();
  else change({ resolution: size || null });
}

// The picture fits the window unless the command line or a scene file gave it a size.
function resetSize() {
  const { firstOptions, input, picture } = state;
  if (!firstOptions.resolution && !picture.isCropped && input.kind !== "scene") resize("fit");
  else fitsWindow = false;
}

function reset(what) {
  change({ reset: what });
  if (what === "all") resetSize();
}

// A refusal is shown, and gives null.
async function attempt(request) {
  try {
    const reply = await request;
    onReply("");
    return reply;
  } catch (error) {
    onReply(error.message);
    return null;
  }
}

function pick(clientX, clientY) {
  const box = canvas.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  return Math.min(x, y) >= 0 && Math.max(x, y) <= 1 ? attempt(post("pick", { x, y })) : null;
}

async function point(clientX, clientY) {
  const hit = await pick(clientX, clientY);
  const label = byId("label");
  label.hidden = !hit;
  if (!hit) return;
  const column = state.options["color-by"];
  const hasCategory = hit.category && column && !["element", "type"].includes(column);
  const kinds = [
    hit.element,
    hit.type && `type ${hit.type}`,
    hasCategory && `${column} ${hit.category}`,
  ];
  const number = hit.isParticle ? `particle ${hit.id}` : `id ${hit.id}`;
  const place = hit.center.map((value) => Number(value.toPrecision(5))).join(", ");
  label.firstChild.textContent = hit.name || kinds.filter(Boolean).join(" · ") || "Object";
  label.lastChild.textContent = `${number} at ${place}`;
  const box = stage.getBoundingClientRect();
  const within = (start, room) => `${Math.max(Math.min(start, room), 0)}px`;
  label.style.left = within(clientX - box.left, box.width - label.offsetWidth);
  label.style.top = within(clientY - box.top, box.height - label.offsetHeight);
}

async function center(clientX, clientY) {
  const hit = await pick(clientX, clientY);
  if (!hit) return;
  const first = camera;
  const isInstant = matchMedia("(prefers-reduced-motion)").matches;
  const start = performance.now();
  for (let share = 0; share < 1 && !isHeld; ) {
    await new Promise(requestAnimationFrame);
    share = isInstant ? 1 : Math.min((performance.now() - start) / GLIDE_MILLISECONDS, 1);
    move(() => centerOn(first, hit.center, hit.point, share * (2 - share)));
  }
}

async function copyCommand() {
  const button = byId("copy");
  try {
    await navigator.clipboard.writeText(state.command);
    button.textContent = "Copied";
  } catch {
    byId("command").classList.add("needed");
    getSelection().selectAllChildren(byId("command"));
    button.textContent = "Copy it above";
  }
  setTimeout(() => setText("copy", "Copy command"), 1500);
}

// The browser would save a failure's message as the file, or say nothing of it.
async function download(event) {
  event.preventDefault();
  const { href, download: name } = event.target;
  const response = await attempt(ask(href));
  if (!response) return;
  const address = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

const inHeights = (pixels) => pixels / canvas.clientHeight;
const inRadians = (pixels) => (Math.PI * pixels) / stage.clientHeight;

watchGestures(stage, {
  orbit: (across, down) => move((now) => orbit(now, -inRadians(across), inRadians(down))),
  pan: (across, down) => move((now) => pan(now, inHeights(across), inHeights(down))),
  zoom: (factor) => move((now) => zoom(now, factor)),
  point,
  center,
  hold(holds) {
    isHeld = holds;
    if (holds) canvas.focus();
    else if (state) show();
  },
  home: () => reset("camera"),
});
watchPanel({ change, move, resize, reset });
byId("copy").addEventListener("click", copyCommand);
byId("save-picture").addEventListener("click", download);
byId("save-camera").addEventListener("click", download);
addEventListener("resize", () => {
  if (state) layOut();
  if (fitsWindow) fitWindow();
});
setInterval(() => state && showStatus(), PATIENCE_MILLISECONDS);
followNews(onNews, onLoss);
