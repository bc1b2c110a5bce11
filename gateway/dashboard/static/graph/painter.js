// Draws the network on a canvas, in screen space, so that lines and words keep their size at any zoom.
import { h } from "../lib/dom.js";
import { shortened } from "../lib/words.js";
import { controlOf, pointOn } from "./network.js";

// Each standing has a pattern of its own, so that none is told apart by colour alone.
const LINES = {
  inferred: { dash: [7, 5], width: 1, opacity: 0.65 },
  suggested: { dash: [0.1, 6], width: 2.5, opacity: 0.9, mark: "?" },
  retired: { dash: [], width: 1, opacity: 0.8, mark: "×" },
  stated: { dash: [], width: 1.8, opacity: 0.75 },
};
const KINDS = ["user", "person", "pet", "place", "organisation", "thing", "value"];
const DIMMED = 0.13;
const CROWD = 350; // with more nodes in sight, only the best connected are named
const NAMES_IN_A_CROWD = 40;
const MOST_DETAILED_EDGES = 250; // with more in sight, arrowheads and relations are only noise
const CELL = 5; // labels claim squares of this size, so that none is written over another

/** The style sheet's colours, resolved for the current theme. */
export function readPalette() {
  const probe = document.body.appendChild(h("span"));
  const resolved = (name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  const palette = Object.fromEntries(["text", "muted", "surface", ...KINDS, ...Object.keys(LINES)].map(resolved));
  palette.font = getComputedStyle(probe).fontFamily;
  probe.remove();
  return palette;
}

export function screenRadius(node, zoom) {
  return Math.max(node.radius / 5, node.radius * Math.min(1.3, 1.15 * zoom ** 0.85));
}

/** `focus` is a node, whose neighbourhood stands out; `hovered` may be an edge. */
export function paint(context, { nodes, edges, transform, width, height, palette, focus, hovered }) {
  const at = ({ x, y }) => ({ x: transform.applyX(x), y: transform.applyY(y) });
  const crosses = (from, to) =>
    Math.max(from.x, to.x) > -40 &&
    Math.min(from.x, to.x) < width + 40 &&
    Math.max(from.y, to.y) > -40 &&
    Math.min(from.y, to.y) < height + 40;
  const pen = { context, palette, at, zoom: transform.k, claimed: new Set() };
  const inSight = edges.filter((edge) => crosses(at(edge.source), at(edge.target)));
  const lit = focus ? inSight.filter((edge) => edge.source === focus || edge.target === focus) : inSight;
  const near = new Set(focus ? [focus, ...lit.flatMap((edge) => [edge.source, edge.target])] : nodes);
  const visible = nodes.filter((node) => crosses(at(node), at(node)));
  const isDetailed = lit.length <= MOST_DETAILED_EDGES;

  context.clearRect(0, 0, width, height);
  if (focus) drawEdges(pen, inSight, inSight.length > CROWD ? DIMMED / 3 : DIMMED, false);
  drawEdges(pen, lit, Math.max(0.12, Math.min(1, MOST_DETAILED_EDGES / lit.length)), isDetailed);
  if (hovered?.fact) drawEdges(pen, [hovered], 2, true, 1.5);
  for (const node of visible) drawNode(pen, node, near.has(node) ? 1 : 2 * DIMMED, node === focus);
  context.globalAlpha = 1;
  drawNames(pen, [focus, ...visible.filter((node) => near.has(node) && node !== focus)].filter(Boolean));
  if (isDetailed) drawRelations(pen, focus ? lit : lit.filter((edge) => edge.standing !== "inferred"));
}

function drawEdges(pen, edges, opacity, isDetailed, extraWidth = 0) {
  const { context, palette, at } = pen;
  for (const [standing, line] of Object.entries(LINES)) {
    const own = edges.filter((edge) => edge.standing === standing);
    context.globalAlpha = Math.min(1, opacity * line.opacity);
    context.strokeStyle = context.fillStyle = palette[standing];
    context.lineWidth = (isDetailed ? line.width : Math.min(line.width, 1)) + extraWidth;
    context.lineCap = standing === "suggested" ? "round" : "butt";
    context.setLineDash(line.dash);
    for (const edge of own) {
      // One stroke each: a single path of thousands of crossing lines is far slower to fill.
      const [from, control, to] = [edge.source, controlOf(edge), edge.target].map(at);
      context.beginPath();
      context.moveTo(from.x, from.y);
      if (edge.bend) context.quadraticCurveTo(control.x, control.y, to.x, to.y);
      else context.lineTo(to.x, to.y);
      context.stroke();
      if (isDetailed) drawArrowhead(context, control, to, screenRadius(edge.target, pen.zoom) + 2);
    }
    context.setLineDash([]);
    context.globalAlpha = Math.min(1, opacity);
    if (line.mark) for (const edge of own) drawMark(pen, line.mark, at(pointOn(edge, 0.62)), palette[standing]);
  }
}

function drawArrowhead(context, from, to, gap) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const back = (point, distance, turn = 0) => [
    point[0] - distance * Math.cos(angle + turn),
    point[1] - distance * Math.sin(angle + turn),
  ];
  const tip = back([to.x, to.y], gap);
  context.beginPath();
  for (const corner of [tip, back(tip, 8, 0.4), back(tip, 8, -0.4)]) context.lineTo(...corner);
  context.fill();
}

function drawMark(pen, mark, { x, y }, colour) {
  write(pen, mark, x, y, `700 15px ${pen.palette.font}`, colour);
  claim(pen, x, y, 8, 8);
}

/** People and pets are round, places are diamonds, and organisations are square. */
function drawNode(pen, node, opacity, isFocus) {
  const { context, palette } = pen;
  const { x, y } = pen.at(node);
  const radius = screenRadius(node, pen.zoom);
  context.globalAlpha = opacity;
  context.beginPath();
  if (node.kind === "organisation") context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
  else if (node.kind === "place") {
    for (const [dx, dy] of [
      [0, -1],
      [1, 0],
      [0, 1],
      [-1, 0],
    ])
      context.lineTo(x + 1.25 * radius * dx, y + 1.25 * radius * dy);
    context.closePath();
  } else context.arc(x, y, radius, 0, 2 * Math.PI);
  if (isFocus || radius > 4) {
    context.strokeStyle = isFocus ? palette.text : palette.surface;
    context.lineWidth = 4;
    context.stroke();
  }
  context.fillStyle = palette[node.kind] ?? palette.thing;
  context.fill();
}

/** The best connected come first, and so win where there is no room for all. */
function drawNames(pen, nodes) {
  const named = nodes.length > CROWD ? nodes.slice(0, NAMES_IN_A_CROWD).filter(({ edges }) => edges.length > 1) : nodes;
  for (const node of named) {
    const { x, y } = pen.at(node);
    const name = shortened(node.name, 26);
    const gap = screenRadius(node, pen.zoom) + 9;
    const font = `${node.edges.length > 3 ? 650 : 500} 12.5px ${pen.palette.font}`;
    node.labelWidth ??= widthOf(pen, name, font);
    const free = [y + gap, y - gap].find((line) => claim(pen, x, line, node.labelWidth, 10));
    if (free === undefined) continue;
    write(pen, name, x, free, font, pen.palette.text);
  }
}

function drawRelations(pen, edges) {
  const font = `10.5px ${pen.palette.font}`;
  for (const edge of edges) {
    const [from, to, middle] = [edge.source, edge.target, pointOn(edge, 0.5)].map(pen.at);
    const width = widthOf(pen, edge.label, font);
    if (Math.hypot(to.x - from.x, to.y - from.y) > width + 30 && claim(pen, middle.x, middle.y, width, 9)) {
      write(pen, edge.label, middle.x, middle.y, font, pen.palette.muted);
    }
  }
}

function widthOf({ context }, text, font) {
  context.font = font;
  return context.measureText(text).width;
}

/** Takes the room for a label about this centre, if it is free. */
function claim({ claimed }, x, y, width, height) {
  const cells = [];
  for (let column = Math.floor((x - width / 2) / CELL); column * CELL < x + width / 2; column++) {
    for (let row = Math.floor((y - height / 2) / CELL); row * CELL < y + height / 2; row++) {
      const cell = row * 10_000 + column;
      if (claimed.has(cell)) return false;
      cells.push(cell);
    }
  }
  for (const cell of cells) claimed.add(cell);
  return true;
}

function write({ context, palette }, text, x, y, font, colour) {
  context.save();
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  Object.assign(context, { strokeStyle: palette.surface, fillStyle: colour });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
  context.restore();
}

/** A short line for the legend, drawn by the same code as the graph's own. */
export function legendSample(standing, leaving) {
  const canvas = h("canvas.sample", { width: 88, height: 32, "aria-hidden": true });
  const edge = { standing, bend: 0, source: { x: 2, y: 8 }, target: { x: 44, y: 8, radius: 0 } };
  const draw = () => {
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(2, 2);
    drawEdges({ context, palette: readPalette(), at: (point) => point, zoom: 1, claimed: new Set() }, [edge], 2, true);
  };
  addEventListener("themechange", draw, { signal: leaving });
  draw();
  return canvas;
}
