// The marks of the staff's plan: broad, curved and see-through, where an order's arrow is thin, straight and solid.

import { lines, middle } from "./arrows.js";
import { element } from "./map.js";

const [LETTER, LINE_HEIGHT, LINE_LENGTH, MOST_LINES] = [15, 21, 20, 3]; // a longer note is read in the panel
const FAR = 8; // a label goes one pixel further to hide this many fewer
let pen; // made when it is first needed, since that loads a font
const measuring = () => (pen ??= Object.assign(document.createElement("canvas").getContext("2d"), { font: 'italic 19px "Libertinus Serif", "Linux Libertine", "Times New Roman", "Liberation Serif", serif' }));

const path = (kind, ...parts) => element("path", { class: kind, d: parts.map((points) => `M${points.join("L")}`).join("") });
const beside = ({ x, y, angle }, ahead, left) => [x + ahead * Math.cos(angle) + left * Math.sin(angle), y + ahead * Math.sin(angle) - left * Math.cos(angle)];

// Points along a smooth curve through the corners, about 12 apart, each with its direction and the length that is left.
function curve(corners) {
  const tangent = (at, axis) => ((corners[at + 1] ?? corners[at])[axis] - (corners[at - 1] ?? corners[at])[axis]) * 0.6;
  const points = corners.slice(1).flatMap((to, at) => {
    const from = corners[at];
    const count = Math.max(Math.round(Math.hypot(to[0] - from[0], to[1] - from[1]) / 12), 6);
    const hermite = (t) => from.map((start, axis) => start + t * t * (3 - 2 * t) * (to[axis] - start) + t * (1 - t) * ((1 - t) * tangent(at, axis) - t * tangent(at + 1, axis)));
    return Array.from({ length: count }, (_, step) => hermite(step / count));
  });
  points.push(corners.at(-1));
  const steps = points.map(([x, y], at) => (at ? Math.hypot(x - points[at - 1][0], y - points[at - 1][1]) : 0));
  let left = steps.reduce((sum, step) => sum + step);
  return points.map(([x, y], at) => {
    const [from, to] = [points[at - 1] ?? points[at], points[at + 1] ?? points[at]];
    return { x, y, angle: Math.atan2(to[1] - from[1], to[0] - from[0]), left: (left -= steps[at]) };
  });
}

function broadArrow(points) {
  const head = Math.min(46, points[0].left / 2);
  const shaft = points.filter(({ left }, at) => !at || left >= head);
  const [tip, neck] = [points.at(-1), shaft.at(-1)];
  neck.angle = Math.atan2(tip.y - neck.y, tip.x - neck.x);
  const edge = (sign) => [...shaft.map((point, at) => beside(point, 0, sign * (25 - (11 * at) / shaft.length))), beside(neck, -4, sign * 36)];
  const outline = [...edge(1), [tip.x, tip.y], ...edge(-1).reverse(), beside(points[0], head / 3, 0)];
  return path("body", [...outline, outline[0]]);
}

const spine = (points) => points.map(({ x, y }) => [x, y]);
const everyFourth = (points) => points.filter((_, at) => (points.length - 1 - at) % 4 === 0);
const SHAPES = {
  attack: broadArrow,
  feint: broadArrow,
  retreat: (points) => path("stroke", spine(points), ...everyFourth(points).map((at) => [beside(at, -18, 16), [at.x, at.y], beside(at, -18, -16)])),
  line: (points) => path("stroke", spine(points), ...everyFourth(points).map((at) => [[at.x, at.y], beside(at, 0, 20)])),
};

// Its shapes, the point that its label is tied to, and boxes along it that no label should hide.
function figure({ kind, regions }, pieces) {
  if (regions.length > 1) {
    const parts = lines(regions, pieces).map(curve);
    const { x, y } = parts[0][Math.floor(parts[0].length / 2)];
    const boxes = parts.flatMap(everyFourth).map(({ x, y }) => [x - 24, y - 24, x + 24, y + 24]);
    return { shapes: parts.map(SHAPES[kind] ?? broadArrow), anchor: [x, y], boxes };
  }
  const { box } = pieces.regions[regions[0]];
  const [[cx, cy], rx, ry] = [middle(box), (box[2] - box[0]) * 0.6 + 14, (box[3] - box[1]) * 0.6 + 14];
  return { shapes: [element("ellipse", { class: "stroke", cx, cy, rx, ry })], anchor: [cx, cy + ry], boxes: [] };
}

function wrapped(note) {
  const rows = note.match(new RegExp(`\\S.{0,${LINE_LENGTH - 1}}(?=\\s|$)|\\S{1,${LINE_LENGTH}}`, "gu")) ?? [];
  return rows.length > MOST_LINES ? [...rows.slice(0, MOST_LINES - 1), `${rows[MOST_LINES - 1]}…`] : rows;
}

// The box near a point that hides the least of those that are taken, and stays on the map.
function freeBox([x, y], [width, height], taken, sheet) {
  const shared = (a, b) => Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));
  const near = taken.filter((box) => shared(box, [x - 450, y - 350, x + 450, y + 350]));
  let best;
  for (let away = 0; away <= 270 && !(best?.cost <= away * FAR); away += 30) {
    for (let turn = 0; turn < (away ? 16 : 1); turn++) {
      const [left, top] = [x + away * Math.cos((turn * Math.PI) / 8) - width / 2, y + away * Math.sin((turn * Math.PI) / 8) - height / 2];
      const box = [left, top, left + width, top + height];
      const cost = near.reduce((sum, other) => sum + shared(box, other), away * FAR + 2 * (width * height - shared(box, sheet)));
      if (!best || cost < best.cost) best = { box, cost };
    }
  }
  return best.box;
}

const text = (textContent, x, y) => Object.assign(element("text", { x, y }), { textContent });

function label({ letter, note, anchor }, taken, sheet) {
  const rows = wrapped(note);
  const width = Math.max(0, ...rows.map((row) => measuring().measureText(row).width + 12)) + 2 * LETTER;
  const box = freeBox(anchor, [width, Math.max(rows.length * LINE_HEIGHT + 8, 2 * LETTER)], taken, sheet);
  const [[left, top, , bottom], [x, y]] = [box, middle(box)];
  taken.push(box);
  return [
    path("leader", [anchor, [x, y]]),
    ...(rows.length ? [element("rect", { x: left + LETTER, y: top, width: width - LETTER, height: bottom - top, rx: 3 })] : []),
    ...rows.map((row, at) => text(row, left + 2 * LETTER + 4, top + (at + 1) * LINE_HEIGHT)),
    element("circle", { cx: left + LETTER, cy: y, r: LETTER }),
    text(letter, left + LETTER, y + 6),
  ];
}

function group({ kind, regions, old, draft }, children) {
  const made = element("g", { class: [regions.length > 1 ? kind : "note", old && "old", draft && "draft"].filter(Boolean).join(" ") });
  made.append(...children);
  return made;
}

// The shapes go under the counters, and the labels over them. `before` has the boxes that an earlier drawing took.
export function drawMarks(marks, { pieces, shapes: { width, height } }, before) {
  const onMap = (regions) => regions.filter((id) => pieces.regions[id]?.box).filter((id, at, all) => id !== all[at - 1]);
  const placed = marks.map((mark) => ({ ...mark, regions: onMap(mark.regions) })).filter(({ regions }) => regions.length);
  const figures = placed.map((mark) => ({ ...mark, ...figure(mark, pieces) }));
  const plaques = Object.values(pieces.regions).map(({ box }) => box);
  const taken = [...(before ?? plaques.filter(Boolean)), ...figures.flatMap(({ boxes }) => boxes)];
  return {
    taken,
    shapes: figures.map((each) => group(each, each.shapes)),
    labels: figures.filter(({ draft, note }) => !draft || note).map((each) => group(each, label(each, taken, [0, 0, width, height]))),
  };
}
