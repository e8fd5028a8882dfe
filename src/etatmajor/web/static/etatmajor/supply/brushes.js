// Strokes of the brush. Each gathers hexes as the pointer moves, and is sent when it is lifted.

import { brushLines, hexagon, hexside } from "./draw.js";
import { distance, middle } from "./hexes.js";

const touch = (one, other) => one && other && Math.abs(distance(one, other) - 1) < 0.05;

const TOOLS = {
  terrain(map, { kind }) {
    const hexes = new Set();
    return {
      add: (point) => map.at(point) && hexes.add(map.at(point)),
      result: () => [...hexes].map((hex) => [hex.label, kind]),
      draw(context) {
        context.fillStyle = map.fills[kind];
        for (const hex of hexes) (hexagon(context, map, hex), context.fill());
      },
    };
  },

  // Only the middle of a side counts, so that passing a corner does not paint the third side there.
  hexsides(map) {
    const pairs = new Map();
    return {
      add(point) {
        const pair = map.near(point).slice(0, 2);
        if (touch(...pair) && distance(middle(...pair), point) < 0.2) pairs.set(pair.map((hex) => hex.label).sort().join(), pair);
      },
      result: () => [...pairs.values()].map((pair) => pair.map((hex) => hex.label)),
      draw: (context) => brushLines(context, [...pairs.values()].map(hexside)),
    };
  },

  // A hex that is only clipped is left out, and going back takes the last step away.
  line(map) {
    const run = [];
    const entered = new Set();
    return {
      add(point) {
        const hex = map.at(point);
        if (hex && distance(hex, point) < 0.4) entered.add(hex);
        if (!hex || hex === run.at(-1)) return;
        if (hex === run.at(-2)) run.pop();
        else if (touch(hex, run.at(-2)) && !entered.has(run.at(-1))) run[run.length - 1] = hex;
        else if (!run.length || touch(hex, run.at(-1))) run.push(hex);
      },
      result: () => run.map((hex) => [hex.label]),
      draw: (context) => brushLines(context, [run]),
    };
  },
};

export function stroke(map, brush, start, send) {
  const tool = TOOLS[brush.tool](map, brush);
  let last = start;
  tool.add(start);
  return {
    draw: tool.draw,
    move(point) {
      const steps = Math.ceil(distance(last, point) / 0.1); // a quick hand skips no hex
      for (let i = 1; i <= steps; i++) tool.add({ x: last.x + ((point.x - last.x) * i) / steps, y: last.y + ((point.y - last.y) * i) / steps });
      last = point;
    },
    end() {
      if (tool.result().length) send({ do: brush.tool, kind: brush.kind, gauge: brush.gauge, stroke: JSON.stringify(tool.result()) });
    },
  };
}
