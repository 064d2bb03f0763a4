// The controls. Most have the name of the option that they set. Names from files are only ever
// given to the page as text.

export const SIZES = [
  "640x480",
  "800x600",
  "960x540",
  "1024x1024",
  "1280x720",
  "1920x1080",
  "3840x2160",
];
const SAMPLES = [4, 16, 64, 256, 1024, 4096, 16384];
const MOST_LISTED = 500;

const form = document.getElementById("panel");
const field = (name) => form.elements.namedItem(name);
const byId = (id) => document.getElementById(id);
const lastPart = (path) => path.split("/").at(-1);

// What stands beside each slider.
const READOUTS = {
  fov: (value) => `${Math.round(value)}°`,
  blur: (value) => (value > 0 ? `${value.toFixed(1)}%` : "off"),
  "env-rotate": (value) => `${Math.round(value)}°`,
  exposure: (value) => `${value > 0 ? "+" : ""}${value.toFixed(1)}`,
  time: (value) => `${value.toFixed(2)} s`,
  frame: String,
};

function showReadout(input, value) {
  input.nextElementSibling.value = READOUTS[input.name](value);
}

function setSlider(name, value) {
  field(name).value = value;
  showReadout(field(name), value);
}

// Each choice is a value, or a value and its label. The current one is added if it is not there. An
// open list would close if it were built again, so that is done only when it differs.
function setChoices(name, choices, current) {
  const select = field(name);
  const pairs = choices.slice(0, MOST_LISTED).map((choice) => [choice].flat().map(String));
  if (!pairs.some(([value]) => value === current)) pairs.push([current]);
  const key = JSON.stringify(pairs);
  if (select.dataset.choices !== key) {
    select.replaceChildren(...pairs.map(([value, label]) => new Option(label ?? value, value)));
  }
  if (select.dataset.choices !== key || select.value !== current) select.value = current;
  select.dataset.choices = key;
}

function showRow(name, isShown) {
  field(name).closest("label").hidden = !isShown;
}

function showCamera({ input, camera, options }) {
  for (const button of form.querySelectorAll("[data-view]")) {
    button.setAttribute("aria-pressed", button.dataset.view === options.view);
  }
  showRow("camera", input.cameras.length > 0);
  const own = input.cameras.includes(options.camera) ? options.camera : "";
  setChoices("camera", [["", "Choose…"], ...input.cameras], own);
  setSlider("fov", camera.fov);
  setSlider("blur", (100 * camera.aperture) / camera.focus);
  field("orthographic").checked = camera.orthographic;
}

function showTime({ input, options }) {
  const { animations } = input;
  const hasFrames = input.kind === "particles" && input.frames > 1;
  const isAnimated = input.kind === "model" && animations.length > 0;
  byId("timing").hidden = !hasFrames && !isAnimated;
  showRow("animation", isAnimated && animations.length > 1);
  showRow("time", isAnimated);
  showRow("frame", hasFrames);
  const playing =
    animations.find(({ name }) => name === options.animation) ??
    animations[options.animation] ??
    animations[0];
  const names = animations.map(({ name }) => name);
  setChoices("animation", names, playing?.name ?? "");
  field("time").max = playing?.seconds ?? 0;
  field("frame").max = input.frames - 1;
  setSlider("time", options.time);
  setSlider("frame", options.frame);
}

function showParticles({ input, options }) {
  byId("particles").hidden = input.kind !== "particles";
  setChoices("color-by", [["", "Default"], ...input.columns], options["color-by"] ?? "");
  showRow("colormap", Boolean(options["color-by"]));
  field("colormap").value = options.colormap ?? "viridis";
  field("legend").checked = Boolean(options.legend);
  // What is being typed stays, as does an expression that was refused, to be put right.
  const where = field("where");
  if (where.dataset.shown !== options.where) where.value = options.where;
  where.dataset.shown = options.where;
}

function showLight({ options, firstOptions }) {
  const usual = [
    ["", "Default"],
    ["studio", "Studio"],
    ["none", "None"],
  ];
  const map = usual.some(([value]) => value === (firstOptions.env ?? ""))
    ? []
    : [[firstOptions.env, lastPart(firstOptions.env)]];
  setChoices("env", [...map, ...usual], options.env ?? "");
  field("env-rotate").disabled = options.env === "none";
  const turn = options["env-rotate"];
  setSlider("env-rotate", Math.abs(turn) > 180 ? turn - 360 * Math.round(turn / 360) : turn);
  setSlider("exposure", options.exposure);
  const backgrounds = [
    ["", "Default"],
    ["white", "White"],
    ["black", "Black"],
    ["transparent", "Transparent"],
  ];
  const background = options.transparent ? "transparent" : (options.background ?? "");
  setChoices("background", backgrounds, background);
}

function showPicture({ options, firstOptions, input }, fitsWindow) {
  const first = firstOptions.resolution ?? (input.kind === "scene" ? ["", "The scene's"] : null);
  const sizes = [...new Set([first ?? SIZES[0], ...SIZES])];
  const size = fitsWindow ? "fit" : (options.resolution ?? "");
  setChoices("resolution", [["fit", "Fit the window"], ...sizes], size);
  setChoices("samples", SAMPLES, String(options.samples));
  field("denoise").checked = Boolean(options.denoise);
}

function showWarnings({ input: { warnings } }) {
  const details = byId("warnings");
  details.hidden = warnings.length === 0;
  details.firstChild.textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
  const items = warnings.map((textContent) =>
    Object.assign(document.createElement("li"), { textContent }),
  );
  details.lastChild.replaceChildren(...items);
}

export function showPanel(state, fitsWindow) {
  for (const show of [showCamera, showTime, showParticles, showLight, showPicture, showWarnings]) {
    show(state, fitsWindow);
  }
}

// `actions` has change(options), move(function of the camera), resize(size) and reset(what).
export function watchPanel(actions) {
  const special = {
    fov: (fov) => actions.move((camera) => ({ ...camera, fov: Number(fov) })),
    blur: (blur) =>
      actions.move((camera) => ({ ...camera, aperture: (camera.focus * blur) / 100 })),
    orthographic: (orthographic) => actions.move((camera) => ({ ...camera, orthographic })),
    background: (value) =>
      actions.change(
        value === "transparent" ? { transparent: true } : { background: value || null },
      ),
    camera: (camera) => camera && actions.change({ camera }),
    resolution: actions.resize,
  };

  function apply({ name, type, value, checked }) {
    const given = type === "checkbox" ? checked : value.trim() && value;
    if (special[name]) special[name](given);
    else actions.change({ [name]: given || null });
  }

  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") showReadout(target, target.valueAsNumber);
    if (target.type !== "text") apply(target);
  });
  field("where").addEventListener("change", ({ target }) => apply(target));
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of form.querySelectorAll("[data-view]")) {
    button.addEventListener("click", () => actions.change({ view: button.dataset.view }));
  }
  byId("home").addEventListener("click", () => actions.reset("camera"));
  byId("reset").addEventListener("click", () => actions.reset("all"));
}
