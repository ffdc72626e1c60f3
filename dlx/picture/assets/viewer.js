"use strict";

// A place is [layer, row, column]: layers run up, rows towards the viewer, columns to the right.
const byId = (id) => document.getElementById(id);
const slides = JSON.parse(byId("slides").textContent);
const sections = document.querySelectorAll("main > section");
const canvas = byId("view");
const apart = byId("apart");

const HOME = { turn: 0.6, tilt: 0.5 };
const OUTLINE = "#1f2328";
const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const LIGHT = [-0.35, 0.75, 0.56]; // right, up, towards the viewer

const state = { slide: 0, ...HOME, hidden: new Set(), pieces: [] };

const moved = (place, way, times = 1) => place.map((at, axis) => at + times * way[axis]);
const dot = (one, other) => one.reduce((sum, at, axis) => sum + at * other[axis], 0);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const mean = (places) => places.reduce((sum, at) => moved(sum, at, 1 / places.length), [0, 0, 0]);

/** The outer faces of one cube of a piece, each with the edges where the piece's surface ends. */
function facesOf(place, filled) {
  const faces = [];
  AXES.forEach((axis, index) => {
    const one = AXES[(index + 1) % 3];
    const other = AXES[(index + 2) % 3];
    for (const side of [1, -1]) {
      const out = moved([0, 0, 0], axis, side);
      if (filled(moved(place, out))) continue;
      const centre = moved([0, 0, 0], out, 0.5);
      const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([a, b]) =>
        moved(moved(centre, one, a / 2), other, b / 2));
      const outlined = [[other, -1], [one, 1], [other, 1], [one, -1]].map(([way, times]) => {
        const neighbour = moved(place, way, times);
        return !filled(neighbour) || filled(moved(neighbour, out));
      });
      faces.push({ out, centre, corners, outlined });
    }
  });
  return faces;
}

/** A slide's pieces, placed around the middle of the solid. */
function piecesOf(slide) {
  const middle = mean(slide.pieces.flatMap((piece) => piece.cubes));
  return slide.pieces.map((piece) => {
    const places = new Set(piece.cubes.map((cube) => String(cube.slice(0, 3))));
    const cubes = piece.cubes.map(([layer, row, column, color, ink, text]) => ({
      place: moved([layer, row, column], middle, -1),
      faces: facesOf([layer, row, column], (place) => places.has(String(place))),
      color, ink, text,
    }));
    return { name: piece.name, cubes, centre: mean(cubes.map((cube) => cube.place)) };
  });
}

/** A place as [right, up, towards the viewer]. */
function seen([layer, row, column]) {
  const { turn, tilt } = state;
  const ahead = row * Math.cos(turn) + column * Math.sin(turn);
  return [
    column * Math.cos(turn) - row * Math.sin(turn),
    layer * Math.cos(tilt) - ahead * Math.sin(tilt),
    layer * Math.sin(tilt) + ahead * Math.cos(tilt),
  ];
}

function shaded(color, out) {
  const light = 0.72 + 0.3 * dot(seen(out), LIGHT);
  return `rgb(${[1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) * light)})`;
}

function drawFace(pen, cube, face, unit) {
  const onScreen = (offset) => {
    const [right, up] = moved(cube.at, seen(offset));
    return [right * unit, -up * unit];
  };
  const corners = face.corners.map(onScreen);
  pen.beginPath();
  corners.forEach((corner) => pen.lineTo(...corner));
  pen.closePath();
  pen.fillStyle = shaded(cube.color, face.out);
  pen.fill();
  pen.strokeStyle = "rgb(0 0 0 / 12%)";
  pen.lineWidth = unit / 60;
  pen.stroke();

  pen.beginPath();
  corners.forEach((corner, index) => {
    if (!face.outlined[index]) return;
    pen.moveTo(...corner);
    pen.lineTo(...corners[(index + 1) % 4]);
  });
  pen.strokeStyle = OUTLINE;
  pen.lineWidth = unit / 26;
  pen.stroke();

  if (seen(face.out)[2] > 0.4) {
    pen.fillStyle = cube.ink;
    pen.fillText(cube.text, ...onScreen(face.centre), 0.5 * unit);
  }
}

function draw() {
  if (!state.pieces.length) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const cubes = state.pieces.flatMap((piece, index) => piece.cubes.map((cube) => ({
    ...cube,
    at: seen(moved(cube.place, piece.centre, apart.value / 60)),
    hidden: state.hidden.has(index),
  })));
  // The scale holds while the solid turns and pieces are hidden.
  const radius = cubes.reduce((most, cube) => Math.max(most, Math.hypot(...cube.at)), 0) + 1;
  const unit = Math.min(canvas.width, canvas.height) / (2 * radius);

  const pen = canvas.getContext("2d");
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.font = `${0.3 * unit}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineCap = pen.lineJoin = "round";
  const farthestFirst = cubes.filter((cube) => !cube.hidden).sort((a, b) => a.at[2] - b.at[2]);
  for (const cube of farthestFirst) {
    for (const face of cube.faces) {
      if (seen(face.out)[2] > 1e-6) drawFace(pen, cube, face, unit);
    }
  }
}

function pieceButton(piece, index) {
  const button = document.createElement("button");
  button.textContent = piece.name || index + 1;
  button.style.background = piece.cubes[0].color;
  button.style.color = piece.cubes[0].ink;
  button.setAttribute("aria-pressed", !state.hidden.has(index));
  button.addEventListener("click", () => {
    if (!state.hidden.delete(index)) state.hidden.add(index);
    button.setAttribute("aria-pressed", !state.hidden.has(index));
    draw();
  });
  return button;
}

function show(number) {
  const names = () => JSON.stringify(state.pieces.map((piece) => piece.name));
  const before = names();
  state.slide = (number + slides.length) % slides.length;
  state.pieces = piecesOf(slides[state.slide]);
  if (names() !== before) state.hidden.clear();
  sections.forEach((section, index) => { section.hidden = index !== state.slide; });
  byId("title").textContent = slides[state.slide].title;
  byId("position").textContent = `${state.slide + 1} of ${slides.length}`;
  byId("stepper").hidden = slides.length < 2;
  byId("solid").hidden = !state.pieces.length;
  byId("pieces").replaceChildren(...state.pieces.map(pieceButton));
  draw();
}

function turnBy(right, down) {
  state.turn -= right;
  state.tilt = clamp(state.tilt + down, -Math.PI / 2, Math.PI / 2);
  draw();
}

function pullBy(amount) {
  apart.valueAsNumber += amount;
  draw();
}

function reset() {
  Object.assign(state, HOME);
  state.hidden.clear();
  apart.value = 0;
  show(state.slide);
}

const previous = () => show(state.slide - 1);
const next = () => show(state.slide + 1);
const STEP = Math.PI / 12;
const FLAT_KEYS = { n: next, p: previous, ArrowRight: next, ArrowLeft: previous };
const SOLID_KEYS = {
  ...FLAT_KEYS,
  ArrowLeft: () => turnBy(-STEP, 0),
  ArrowRight: () => turnBy(STEP, 0),
  ArrowUp: () => turnBy(0, -STEP),
  ArrowDown: () => turnBy(0, STEP),
  "+": () => pullBy(10),
  "=": () => pullBy(10),
  "-": () => pullBy(-10),
  r: reset,
};
for (let digit = 1; digit <= 9; digit++) {
  SOLID_KEYS[digit] = () => byId("pieces").children[digit - 1]?.click();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === apart && event.key.startsWith("Arrow")) return;
  const keys = state.pieces.length ? SOLID_KEYS : FLAT_KEYS;
  // Falling back on the key's position lets N, P and R work in a Russian layout too.
  const action = keys[event.key] ?? keys[event.code.replace("Key", "").toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

let grip = null;
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  grip = event;
});
canvas.addEventListener("pointermove", (event) => {
  if (!canvas.hasPointerCapture(event.pointerId)) return;
  turnBy((event.clientX - grip.clientX) / 120, (event.clientY - grip.clientY) / 120);
  grip = event;
});
byId("previous").addEventListener("click", previous);
byId("next").addEventListener("click", next);
byId("reset").addEventListener("click", reset);
apart.addEventListener("input", draw);
window.addEventListener("resize", draw);
show(0);
