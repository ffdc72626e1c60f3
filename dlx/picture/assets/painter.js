
// Drawing with a depth for each pixel. No order of whole cells is right once pieces are pulled apart.

const OUTLINE = "#1f2328";
const LIGHT = [0.35, 0.75, 0.56]; // left, up, towards the viewer
const MOST_PIXELS = 1.2e6;

const brightness = ([right, down, near]) =>
  0.72 + 0.3 * (near * LIGHT[2] - right * LIGHT[0] - down * LIGHT[1]);

class Painter {
  constructor(canvas) {
    this.canvas = canvas;
    this.buffer = document.createElement("canvas");
  }

  /** Start afresh. Points are [right, down, nearness] from now on, in the buffer's pixels. */
  clear() {
    const { canvas, buffer } = this;
    const [wide, high] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const density = Math.min(2, Math.sqrt(MOST_PIXELS / (wide * high)));
    [canvas.width, canvas.height] = [wide * devicePixelRatio, high * devicePixelRatio];
    const [width, height] = [Math.ceil(wide * density), Math.ceil(high * density)];
    if (width !== this.width || height !== this.height) {
      Object.assign(buffer, { width, height });
      Object.assign(this, { width, height, image: new ImageData(width, height) });
      this.depths = new Float32Array(width * height);
      this.owners = new Int32Array(width * height);
    }
    this.image.data.fill(0);
    this.depths.fill(-Infinity);
    this.owners.fill(-1);
    this.density = density;
    this.pen = canvas.getContext("2d");
    this.pen.scale(canvas.width / width, canvas.height / height);
    Object.assign(this.pen, { textAlign: "center", textBaseline: "middle", lineCap: "round" });
  }

  plot(x, y, depth, owner, rgb, light) {
    const at = y * this.width + x;
    if (depth <= this.depths[at]) return;
    this.depths[at] = depth;
    this.owners[at] = owner;
    const data = this.image.data;
    for (let channel = 0; channel < 3; channel++) data[4 * at + channel] = rgb[channel] * light;
    data[4 * at + 3] = 255;
  }

  /** Call back for each pixel of a row whose middle lies between the two. */
  span(from, to, each) {
    const last = Math.min(this.width - 1, Math.floor(to));
    for (let x = Math.max(0, Math.ceil(from)); x <= last; x++) each(x);
  }

  rows(from, to, each) {
    const last = Math.min(this.height - 1, Math.floor(to));
    for (let y = Math.max(0, Math.ceil(from)); y <= last; y++) each(y);
  }

  /** A convex face that looks towards the viewer. */
  face(points, normal, owner, rgb) {
    const [[x0, y0, z0], light, sides] = [points[0], brightness(normal), sidesOf(points)];
    const [slopeX, slopeY] = [normal[0] / normal[2], normal[1] / normal[2]];
    const downs = points.map(([, y]) => y);
    this.rows(Math.min(...downs), Math.max(...downs), (y) => {
      let [from, to] = [Infinity, -Infinity];
      for (const [[ax, ay], [bx, by]] of sides) {
        if (ay === by || y < Math.min(ay, by) || y > Math.max(ay, by)) continue;
        const x = ax + (bx - ax) * (y - ay) / (by - ay);
        [from, to] = [Math.min(from, x), Math.max(to, x)];
      }
      const depth = z0 + x0 * slopeX - (y - y0) * slopeY;
      this.span(from, to, (x) => this.plot(x, y, depth - x * slopeX, owner, rgb, light));
    });
  }

  ball([x0, y0, z0], radius, owner, rgb) {
    this.rows(y0 - radius, y0 + radius, (y) => {
      const half = Math.sqrt(Math.max(0, radius ** 2 - (y - y0) ** 2));
      this.span(x0 - half, x0 + half, (x) => {
        const near = Math.sqrt(Math.max(0, half ** 2 - (x - x0) ** 2));
        const light = brightness([(x - x0) / radius, (y - y0) / radius, near / radius]);
        this.plot(x, y, z0 + near, owner, rgb, light);
      });
    });
  }

  /** Put the faces and balls on the canvas. Lines and text go over them. */
  flush() {
    this.buffer.getContext("2d").putImageData(this.image, 0, 0);
    this.pen.drawImage(this.buffer, -0.5, -0.5);
  }

  shows(x, y, depth) {
    if (x < 0 || y < 0 || x >= this.width - 1 || y >= this.height - 1) return false;
    const [{ depths, width }, at] = [this, Math.floor(y) * this.width + Math.floor(x)];
    return depth + 1 >= Math.min(depths[at], depths[at + 1], depths[at + width], depths[at + width + 1]);
  }

  /** The stretches of these lines that nothing hides. */
  lines(segments, color, width) {
    const pen = this.pen;
    pen.beginPath();
    for (const [[x0, y0, z0], [x1, y1, z1]] of segments) {
      const steps = Math.min(400, Math.ceil(Math.hypot(x1 - x0, y1 - y0) / 2) + 1);
      const at = (step) => [x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps];
      let start = 0;
      for (let step = 0; step <= steps; step++) {
        const share = (step + 0.5) / steps;
        const [x, y, z] = [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, z0 + (z1 - z0) * share];
        if (step < steps && this.shows(x, y, z)) continue;
        if (step - start > 2 || step - start === steps) {
          pen.moveTo(...at(start));
          pen.lineTo(...at(step));
        }
        start = step + 1;
      }
    }
    Object.assign(pen, { strokeStyle: color, lineWidth: width });
    pen.stroke();
  }

  /** Only if all the room around it is its owner's. */
  text(text, [x, y], size, color, owner) {
    const isOwn = ([right, down]) =>
      this.owners[Math.round(y + down * size) * this.width + Math.round(x + right * size)] === owner;
    if (!text || size < 5 * this.density) return;
    if (![[0, 0], [-0.4, 0], [0.4, 0], [0, -0.4], [0, 0.4]].every(isOwn)) return;
    Object.assign(this.pen, { font: `${size}px system-ui, sans-serif`, fillStyle: color });
    this.pen.fillText(text, x, y, 1.8 * size);
  }
}

/** A direction as [right, down, nearness]. */
function seen([up, front, right], { turn, tilt }) {
  const ahead = front * Math.cos(turn) + right * Math.sin(turn);
  return [
    right * Math.cos(turn) - front * Math.sin(turn),
    ahead * Math.sin(tilt) - up * Math.cos(tilt),
    up * Math.sin(tilt) + ahead * Math.cos(tilt),
  ];
}

/** The pixels to a cell, and the height in the middle, at which these places fit however they turn. */
function fitOf(places, painter, tilt) {
  let [wide, top, bottom] = [0, -Infinity, Infinity];
  for (const [up, front, right] of places) {
    const reach = Math.hypot(front, right);
    const [height, swing] = [up * Math.cos(tilt), reach * Math.abs(Math.sin(tilt))];
    [wide, top, bottom] = [Math.max(wide, reach), Math.max(top, height + swing), Math.min(bottom, height - swing)];
  }
  const unit = Math.min(painter.width / (2 * wide + 1.7), painter.height / (top - bottom + 1.9));
  return { unit, middle: (top + bottom) / 2 };
}

/** The floor, and the words that say where the front and the bottom are. */
function paintFloor(painter, { up, front, right }, project, isFromBelow) {
  const { pen, density } = painter;
  const corners = [[1, 1], [1, -1], [-1, -1], [-1, 1]].map(([a, b]) => project([up, a * front, b * right]));
  pen.beginPath();
  corners.forEach(([x, y]) => pen.lineTo(x, y));
  pen.fillStyle = "rgb(128 136 148 / 20%)";
  pen.fill();
  const faint = getComputedStyle(painter.canvas).color;
  Object.assign(pen, { font: `600 ${13 * density}px system-ui, sans-serif`, fillStyle: faint });
  const [edge, beyond] = [project([up, front, 0]), project([up, front + 1, 0])];
  const outward = moved(beyond, edge, -1);
  const [x, y] = moved(edge, outward, 30 * density / Math.hypot(...outward));
  const within = (at, side, margin) => Math.min(Math.max(at, margin * density), side - margin * density);
  pen.fillText("Front", within(x, painter.width, 24), within(y, painter.height, 10));
  if (isFromBelow) pen.fillText("Seen from below", painter.width / 2, 14 * density);
}

/** `placed` has each piece that is shown, with its offset. While some move, the others are pale. */
function paint(painter, placed, floor, view, { unit, middle }) {
  const centre = [painter.width / 2, painter.height / 2 + middle * unit, 0];
  const origin = moved(centre, [...view.pan, 0], painter.density);
  const project = (place) => moved(origin, seen(place, view), unit);
  const [heavy, light, clear, texts] = [[], [], [], []];
  for (const { piece, offset, isPale } of placed) {
    const at = (place) => project(moved(place, offset));
    const tint = (rgb) => (isPale ? rgb.map((value) => 190 + value / 4) : rgb);
    for (const face of piece.faces) {
      const normal = seen(face.normal, view);
      const points = face.corners.map(at);
      const sides = sidesOf(points);
      if (piece.isClear) clear.push(...face.edges.filter((it) => it.isHeavy).map((it) => sides[it.index]));
      if (piece.isClear || normal[2] < 1e-3) continue;
      painter.face(points, normal, texts.length, tint(face.cell.rgb));
      if (face.cell.patch) {
        const inner = points.map((point) => moved(mean([point, point, mean(points)]), [0, 0, 0.5]));
        painter.face(inner, normal, texts.length, tint(face.cell.patch));
      }
      face.edges.forEach((edge) => (edge.isHeavy ? heavy : light).push(sides[edge.index]));
      texts.push([face.cell, at(face.centre), normal[2] < 0.3 ? 0 : points.length > 3 ? 0.3 : 0.2, isPale]);
    }
    for (const ball of piece.balls) {
      const [point, radius] = [at(ball.centre), ball.radius * unit];
      painter.ball(point, radius, texts.length, tint(ball.cell.rgb));
      const rim = Array.from({ length: 40 }, (_, step) =>
        moved(point, [Math.cos(step * Math.PI / 20), Math.sin(step * Math.PI / 20), 0.35], radius));
      heavy.push(...sidesOf(rim));
      texts.push([ball.cell, point, ball.isMain ? 0.3 : 0, isPale]);
    }
  }
  paintFloor(painter, floor, project, view.tilt < 0);
  painter.flush();
  painter.lines(light, "rgb(0 0 0 / 10%)", unit / 60);
  painter.lines(clear, "#7d9bbd", painter.density);
  painter.lines(heavy, OUTLINE, Math.min(unit / 28, 2.2 * painter.density));
  texts.forEach(([cell, point, size, isPale], owner) =>
    painter.text(cell.text, point, size * unit, isPale ? OUTLINE : cell.patchInk ?? cell.ink, owner));
}
