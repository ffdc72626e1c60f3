"use strict";

// A solid's geometry. A place is [up, front, right].

const moved = (place, way, times = 1) => place.map((at, axis) => at + times * way[axis]);
const mean = (places) => places.reduce((sum, at) => moved(sum, at, 1 / places.length), [0, 0, 0]);
const dot = (one, other) => one.reduce((sum, at, axis) => sum + at * other[axis], 0);
const rgbOf = (color) => [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
const keyOf = (values) => values.map((value) => Math.round(96 * value)).join();
const sidesOf = (corners) => corners.map((at, index) => [at, corners[(index + 1) % corners.length]]);

function boundsOf(places) {
  const end = (pick) => [0, 1, 2].map((axis) =>
    places.reduce((found, at) => pick(found, at[axis]), places[0][axis]));
  return { low: end(Math.min), high: end(Math.max) };
}

/** The things whose key no other has. */
function unshared(things, key) {
  const counts = new Map();
  const keys = things.map(key);
  keys.forEach((each) => counts.set(each, (counts.get(each) ?? 0) + 1));
  return things.filter((_, index) => counts.get(keys[index]) === 1);
}

/** The outer faces of a piece. Their edges are heavy where its surface bends or ends. */
function surfaceOf(cells, kinds) {
  const every = cells.flatMap((cell) => kinds[cell.kind].map(([normal, ...spokes]) =>
    ({ cell, normal, spokes, centre: moved(cell.centre, mean(spokes)) })));
  const faces = unshared(every, (face) => keyOf(face.centre));
  for (const face of faces) {
    face.corners = face.spokes.map((spoke) => moved(face.cell.centre, spoke));
    face.edges = sidesOf(face.corners).map((ends, index) =>
      ({ index, key: keyOf([...mean(ends), ...face.normal]), isHeavy: false }));
  }
  for (const edge of unshared(faces.flatMap((face) => face.edges), (each) => each.key)) {
    edge.isHeavy = true;
  }
  return faces;
}

/** A piece's balls, and small ones between those that touch. */
function ballsOf(cells) {
  const joints = cells.length > 1000 ? [] : cells.flatMap((cell, index) => cells.slice(0, index)
    .filter((other) => Math.hypot(...moved(cell.centre, other.centre, -1)) < 1.01)
    .map((other) => ({ cell, centre: mean([cell.centre, other.centre]), radius: 0.24 })));
  return [...cells.map((cell) => ({ cell, centre: cell.centre, radius: 0.47, isMain: true })), ...joints];
}

/** A slide's pieces, placed around the middle of the solid. */
function modelOf(slide) {
  if (!slide.pieces.length) return { pieces: [] };
  const isRound = !slide.kinds[0].length;
  const { low, high } = boundsOf(slide.pieces.flatMap((piece) => piece.cells.map(([at]) => at)));
  const middle = mean([low, high]);
  const pieces = slide.pieces.map((piece) => {
    const cells = piece.cells.map(([at, kind, color, ink, text, patch, patchInk]) => ({
      centre: moved(at, middle, -1),
      rgb: rgbOf(color),
      patch: patch && rgbOf(patch),
      kind, color, ink, text, patchInk,
    }));
    return {
      name: piece.name,
      isClear: piece.isClear,
      centre: mean(cells.map((cell) => cell.centre)),
      faces: isRound ? [] : surfaceOf(cells, slide.kinds),
      balls: isRound ? ballsOf(cells) : [],
      cells,
    };
  });
  return { pieces, stages: stagesOf(pieces, slide.moves) };
}

/** The least and the most that these pieces reach along a direction. */
function spanOf(indices, pieces, offsets, way) {
  const reaches = indices.flatMap((index) =>
    pieces[index].cells.map((cell) => dot(moved(cell.centre, offsets[index]), way)));
  return [reaches.reduce((a, b) => Math.min(a, b)), reaches.reduce((a, b) => Math.max(a, b))];
}

/** How far these pieces must go along a direction to be well clear of those. */
function clearanceOf(moving, rest, pieces, offsets, way) {
  const [[behind], [, ahead]] = [moving, rest].map((each) => spanOf(each, pieces, offsets, way));
  return Math.max(ahead - behind + 2, 1);
}

/** Each piece's offset after each move that takes the solid apart. What lies ahead is pushed on. */
function stagesOf(pieces, moves) {
  const stages = [pieces.map(() => [0, 0, 0])];
  const parts = [pieces.map((_, index) => index)];
  for (const { moving, by, frees } of moves) {
    const [offsets, way] = [stages.at(-1), moved([0, 0, 0], by, 1 / Math.hypot(...by))];
    const part = parts.find((each) => each.includes(moving[0]));
    const rest = part.filter((index) => !moving.includes(index));
    const far = frees ? clearanceOf(moving, rest, pieces, offsets, way) : Math.hypot(...by);
    const [, front] = spanOf(part, pieces, offsets, way);
    const ahead = parts.filter((each) => spanOf(each, pieces, offsets, way)[0] > front).flat();
    const going = new Set([...moving, ...ahead]);
    stages.push(offsets.map((offset, index) => moved(offset, way, going.has(index) ? far : 0)));
    if (frees) parts.splice(parts.indexOf(part), 1, rest, moving);
  }
  return stages;
}

/** Its height, and how far it reaches to the front and to the right. */
function floorUnder(places) {
  const { low, high } = boundsOf(places);
  const reach = (axis) => Math.max(high[axis], -low[axis]) + 0.8;
  return { up: low[0] - 0.5, front: reach(1), right: reach(2) };
}
