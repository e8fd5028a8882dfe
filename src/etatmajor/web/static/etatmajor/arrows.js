// Arrows for orders that are not resolved yet, from one region's plaque to the next.

import { element } from "./map.js";

const DASHES = { land: "none", sea: "18 7", air: "0.1 12" };

const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

// Where a line from the middle of a box toward a point leaves the box.
function edge(box, [x, y]) {
  const [cx, cy] = middle(box);
  const share = Math.min((box[2] - cx + 3) / Math.abs(x - cx), (box[3] - cy + 3) / Math.abs(y - cy), 0.36);
  return [cx + (x - cx) * share, cy + (y - cy) * share];
}

export function arrow(boxes, by, colour) {
  const points = boxes.map(middle);
  points[0] = edge(boxes[0], points[1]);
  const tip = edge(boxes.at(-1), middle(boxes.at(-2)));
  const from = points.at(-2);
  const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
  const back = (length, side) => [
    tip[0] - length * Math.cos(angle) - side * Math.sin(angle),
    tip[1] - length * Math.sin(angle) + side * Math.cos(angle),
  ];
  const shaft = { d: `M${[...points.slice(0, -1), back(18, 0)].join("L")}`, fill: "none", "stroke-dasharray": DASHES[by] };
  if (by === "air") shaft["stroke-linecap"] = "round";
  const group = element("g");
  group.append(
    element("path", { ...shaft, stroke: "#fff", "stroke-width": 11 }),
    element("path", { d: `M${[tip, back(21, 12), back(21, -12)].join("L")}Z`, fill: colour, stroke: "#fff", "stroke-width": 4, "paint-order": "stroke" }),
    element("path", { ...shaft, stroke: colour, "stroke-width": 7 }),
  );
  return group;
}
