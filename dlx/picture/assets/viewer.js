
// The page's controls.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

const slides = JSON.parse(byId("slides").textContent);
const sections = document.querySelectorAll("main > section");
const canvas = byId("view");
const apart = byId("apart");
const painter = new Painter(canvas);

const HOME = { turn: 0.6, tilt: 0.5, zoom: 1, pan: [0, 0] };
const SECONDS_A_MOVE = matchMedia("(prefers-reduced-motion)").matches ? 0.01 : 0.8;

const view = { ...HOME };
/** `step` counts the steps of assembly that are done, or is null while the whole is shown. */
const state = { slide: 0, model: { pieces: [] }, hidden: new Set(), step: null, timer: null };
const steps = () => slides[state.slide].steps;

/** The whole solid, as far apart as the slider says: by its moves, or else straight outward. */
function pulledPieces() {
  const { pieces, stages } = state.model;
  const done = (stages.length - 1) * apart.value / apart.max;
  const [from, to] = [stages[Math.floor(done)], stages[Math.ceil(done)]];
  return pieces.map((piece, index) => ({
    piece,
    offset: stages.length > 1
      ? moved(from[index], moved(to[index], from[index], -1), done % 1)
      : moved([0, 0, 0], piece.centre, 1.7 * apart.value / apart.max),
  }));
}

/** The pieces on hand during a step, with this share of its move still to come. */
function piecesIn({ shown, offsets, moving, by, isEntry }, left) {
  const { pieces } = state.model;
  const after = pieces.map((_, index) => offsets[index] ?? [0, 0, 0]);
  const rest = shown.filter((index) => !moving.includes(index));
  const away = moved([0, 0, 0], by, -1);
  const back = left * left * (3 - 2 * left) * (isEntry ? clearanceOf(moving, rest, pieces, after, away) : 1);
  return shown.map((index) => ({
    piece: pieces[index],
    offset: moved(after[index], away, moving.includes(index) ? back : 0),
    isPale: !moving.includes(index),
  }));
}

const placesOf = (placed) => placed.flatMap(({ piece, offset }) =>
  piece.cells.map((cell) => moved(cell.centre, offset)));

/** The corners of a box around all that the assembly passes through. */
function roomForSteps() {
  const ends = steps().flatMap((step) => [0, 1].flatMap((left) =>
    Object.values(boundsOf(placesOf(piecesIn(step, left))))));
  return Object.values(boundsOf(ends));
}

function draw() {
  const { model, step } = state;
  if (!model.pieces.length) return;
  painter.clear();
  const placed = step === null ? pulledPieces() : piecesIn(steps()[Math.ceil(step) - 1], Math.ceil(step) - step);
  // The scale holds while the solid turns, and while pieces are hidden or put in.
  const whole = placesOf(step === null ? placed : model.pieces.map((piece) => ({ piece, offset: [0, 0, 0] })));
  const [low, high] = step === null ? [] : model.room ??= roomForSteps();
  const corners = low ? [low, high].flatMap(([up]) => [low, high].flatMap(([, front, right]) => [[up, front, 0], [up, 0, right]])) : [];
  const fit = fitOf([...whole, ...corners], painter, view.tilt);
  fit.unit *= view.zoom;
  const shown = placed.filter(({ piece }) => !state.hidden.has(model.pieces.indexOf(piece)));
  paint(painter, shown, floorUnder(whole), view, fit);
}

function stepLine(step, index) {
  const [line, button] = [document.createElement("li"), document.createElement("button")];
  button.textContent = step.caption || "Begin";
  button.addEventListener("click", () => jumpTo(index + 1));
  line.append(button);
  return line;
}

function pieceButton(piece, index) {
  const button = document.createElement("button");
  button.textContent = piece.name || index + 1;
  button.style.background = piece.cells[0].color;
  button.style.color = piece.cells[0].ink;
  button.setAttribute("aria-pressed", !state.hidden.has(index));
  button.addEventListener("click", () => {
    if (!state.hidden.delete(index)) state.hidden.add(index);
    button.setAttribute("aria-pressed", !state.hidden.has(index));
    draw();
  });
  return button;
}

function show(number) {
  const names = () => JSON.stringify(state.model.pieces.map((piece) => piece.name));
  const before = names();
  state.slide = (number + slides.length) % slides.length;
  const slide = slides[state.slide];
  state.model = modelOf(slide);
  if (names() !== before) state.hidden.clear();
  sections.forEach((section, index) => { section.hidden = index !== state.slide; });
  byId("title").textContent = slide.title || (slides.length > 1 ? "Solutions" : "Solution");
  byId("moves").replaceChildren(...slide.steps.map(stepLine));
  byId("number").textContent = state.slide + 1;
  byId("number").style.minWidth = `${String(slides.length).length}ch`;
  byId("position").href = `#${state.slide + 1}`;
  byId("stepper").hidden = slides.length < 2;
  byId("solid").hidden = !slide.pieces.length;
  byId("assembly").hidden = !slide.steps.length;
  byId("failure").textContent = slide.failure ?? "";
  byId("pieces").replaceChildren(...state.model.pieces.map(pieceButton));
  markScrolling();
  jumpTo(null);
}

/** A map that is cut off says so. */
function markScrolling() {
  for (const map of sections[state.slide].querySelectorAll(".map")) {
    map.classList.toggle("scrolls", map.scrollWidth > map.clientWidth + 1);
  }
}

function showLinked() {
  show(clamp(parseInt(location.hash.slice(1), 10) || 1, 1, slides.length) - 1);
}

function leaf(by) {
  show(state.slide + by);
  history.replaceState(null, "", byId("position").href);
}

function jumpTo(step) {
  cancelAnimationFrame(state.timer);
  Object.assign(state, { step, goal: step, timer: null, isPlaying: false });
  tell();
  draw();
}

function tell() {
  const number = state.step && Math.ceil(state.step);
  if (number) apart.value = 0;
  [...byId("moves").children].forEach((line, index) => line.classList.toggle("now", index + 1 === number));
  const caption = number && steps()[number - 1].caption;
  byId("step").textContent = number
    ? `Step ${number} of ${steps().length}${caption && ": "}${caption}`
    : `Assembly in ${steps().length} steps`;
  byId("play").textContent = state.isPlaying ? "Pause" : "Play";
}

/** Move the pieces until so many steps are done. A first piece has no move to show. */
function animateTo(goal, isPlaying = false) {
  cancelAnimationFrame(state.timer);
  Object.assign(state, { goal, isPlaying });
  let then = performance.now();
  const frame = () => {
    const now = performance.now();
    const most = (now - then) / 1000 / SECONDS_A_MOVE;
    then = now;
    state.step += clamp(goal - state.step, -most, most);
    if (Math.abs(goal - state.step) < 1e-9) return jumpTo(goal);
    tell();
    draw();
    state.timer = requestAnimationFrame(frame);
  };
  frame();
}

function stepBy(by) {
  if (!steps().length) return;
  const done = state.isPlaying ? Math.round(state.step) : state.goal;
  if (by > 0 && done === null) return jumpTo(1);
  const goal = (done ?? steps().length) + by;
  if (goal < 1 || goal > steps().length) return jumpTo(null);
  state.step = done ?? steps().length;
  animateTo(goal);
}

function play() {
  if (!steps().length) return;
  if (state.isPlaying) return animateTo(Math.ceil(state.step));
  if (state.step === null || state.step === steps().length) state.step = 1;
  animateTo(steps().length, true);
}

function turnBy(right, down) {
  view.turn -= right;
  view.tilt = clamp(view.tilt + down, -Math.PI / 2, Math.PI / 2);
  draw();
}

function zoomBy(factor, shift = [0, 0]) {
  const zoom = clamp(view.zoom * factor, 0.3, 12);
  const reach = zoom * Math.max(canvas.clientWidth, canvas.clientHeight) / 2;
  view.pan = view.pan.map((at, axis) => clamp(at * zoom / view.zoom + shift[axis], -reach, reach));
  view.zoom = zoom;
  draw();
}

function pullBy(amount) {
  apart.valueAsNumber += amount * apart.max / 100;
  jumpTo(null);
}

function reset() {
  Object.assign(view, HOME);
  state.hidden.clear();
  apart.value = 0;
  show(state.slide);
}

const TURN = Math.PI / 12;
const FLAT_KEYS = {
  n: () => leaf(1),
  p: () => leaf(-1),
};
const SOLID_KEYS = {
  ...FLAT_KEYS,
  ArrowLeft: () => turnBy(-TURN, 0),
  ArrowRight: () => turnBy(TURN, 0),
  ArrowUp: () => turnBy(0, -TURN),
  ArrowDown: () => turnBy(0, TURN),
  "+": () => pullBy(10),
  "=": () => pullBy(10),
  "-": () => pullBy(-10),
  z: () => zoomBy(1.25),
  x: () => zoomBy(0.8),
  f: () => stepBy(1),
  b: () => stepBy(-1),
  a: play,
  r: reset,
};
for (let digit = 1; digit <= 9; digit++) {
  SOLID_KEYS[digit] = () => byId("pieces").children[digit - 1]?.click();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // Arrows belong to the slider and to scrolling, unless the solid has the focus.
  if (event.key.startsWith("Arrow") && event.target !== canvas) return;
  const keys = state.model.pieces.length ? SOLID_KEYS : FLAT_KEYS;
  // Falling back on the key's position lets the letters work in a Russian layout too.
  const action = keys[event.key] ?? keys[event.code.replace("Key", "").toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

/** Where each finger, or the mouse, last held the canvas. One turns; two zoom and shift. */
const grips = new Map();
canvas.addEventListener("pointerdown", (event) => {
  canvas.focus({ preventScroll: true });
  canvas.setPointerCapture(event.pointerId);
  grips.set(event.pointerId, [event.clientX, event.clientY]);
});
canvas.addEventListener("pointermove", (event) => {
  const [before, now] = [grips.get(event.pointerId), [event.clientX, event.clientY]];
  if (!before) return;
  const other = [...grips.values()].find((grip) => grip !== before);
  const [right, down] = moved(now, before, -1);
  grips.set(event.pointerId, now);
  if (!other) return turnBy(right / 120, down / 120);
  const gap = (grip) => Math.max(10, Math.hypot(...moved(grip, other, -1)));
  zoomBy(gap(now) / gap(before), [right / 2, down / 2]);
});
for (const type of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(type, (event) => grips.delete(event.pointerId));
}
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoomBy(Math.exp(clamp(-event.deltaY / 500, -0.3, 0.3)));
}, { passive: false });

const CLICKS = {
  previous: () => leaf(-1),
  next: () => leaf(1),
  back: () => stepBy(-1),
  forward: () => stepBy(1),
  play,
  reset,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
apart.addEventListener("input", () => jumpTo(null));
window.addEventListener("resize", markScrolling);
window.addEventListener("resize", draw);
window.addEventListener("pageshow", draw);
window.addEventListener("hashchange", showLinked);
showLinked();
