// Guessing terrain from a scan: each hex takes that of the painted hex whose colours are most like its own.

const PIXELS = 12; // to a hex, in the reduced copy that is read
const MOST_SIDE = 4000;
const MOST_SAMPLES = 60; // of each terrain

// By hex: the quartiles of red, green and blue. A road or a printed number hardly moves them, and a pattern does.
export function colours(map, image) {
  const [left, top, width, height] = map.scan.box;
  const [across, down] = [width, height].map((size) => Math.ceil(Math.min(MOST_SIDE, Math.abs(size) * PIXELS)));
  const context = new OffscreenCanvas(across, down).getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, across, down);
  const { data } = context.getImageData(0, 0, across, down);
  const offsets = [-0.3, -0.15, 0, 0.15, 0.3];
  const found = new Map();
  for (const hex of map.all) {
    const xs = offsets.map((by) => Math.floor(((hex.x + by - left) / width) * across)).filter((x) => x >= 0 && x < across);
    const ys = offsets.map((by) => Math.floor(((hex.y + by - top) / height) * down)).filter((y) => y >= 0 && y < down);
    const pixels = ys.flatMap((y) => xs.map((x) => 4 * (y * across + x)));
    if (!pixels.length) continue;
    const sorted = [0, 1, 2].map((channel) => Uint8Array.from(pixels.map((at) => data[at + channel])).sort());
    found.set(hex.label, sorted.flatMap((values) => [0.25, 0.5, 0.75].map((part) => values[Math.floor(part * values.length)])));
  }
  return found;
}

// Pairs of a hex and a terrain, or null until two terrains have samples.
export function suggest(map, colour) {
  const byKind = new Map();
  for (const [label, kind] of Object.entries(map.painted)) {
    if (!byKind.has(kind)) byKind.set(kind, []);
    if (colour.has(label)) byKind.get(kind).push([kind, colour.get(label)]);
  }
  const groups = [...byKind.values()].filter((own) => own.length);
  if (groups.length < 2) return null;
  const samples = groups.flatMap((own) => own.slice(-MOST_SAMPLES));
  return map.all.filter(({ label }) => colour.has(label) && !map.painted[label]).map((hex) => [hex, nearest(samples, colour.get(hex.label))]);
}

function nearest(samples, own) {
  let [best, least] = [null, Infinity];
  for (const [kind, other] of samples) {
    let gap = 0;
    for (let i = 0; i < own.length; i++) gap += (own[i] - other[i]) ** 2;
    if (gap < least) [best, least] = [kind, gap];
  }
  return best;
}
