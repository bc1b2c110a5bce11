// Turns entities and facts into nodes and edges, and works out the shape of an edge.
import { spaced, standingOf } from "../lib/words.js";

const BEND = 26; // how far apart the edges between the same two nodes run
const CLEARANCE = 34;
const STRENGTH = 0.12;
const MOST_PAIRS = 20_000; // of a node and an edge; a larger graph does without

/** Nodes come best connected first. Those that `earlier` had keep their places. */
export function buildNetwork(entities, facts, earlier) {
  const places = new Map(earlier.nodes.map(({ id, x, y }) => [id, { x, y }]));
  const nodes = new Map();
  const nodeFor = (id, name, kind = "value") => {
    if (!nodes.has(id)) nodes.set(id, { id, name, kind, edges: [], ...places.get(id) });
    return nodes.get(id);
  };
  for (const { id, name, kind, aliases } of entities) nodeFor(id, name, kind).aliases = aliases;

  const between = new Map();
  const edges = facts.map((fact) => {
    const source = nodeFor(fact.subject_id, fact.subject);
    const target = nodeFor(fact.object_id, fact.object);
    const pair = [source.id, target.id].sort().join(" ");
    const rank = between.get(pair) ?? 0;
    between.set(pair, rank + 1);
    const side = (rank % 2 ? 1 : -1) * (source.id < target.id ? 1 : -1);
    const label = `${fact.negated ? "not: " : ""}${spaced(fact.predicate)}`;
    const edge = { fact, source, target, label, standing: standingOf(fact), bend: side * Math.ceil(rank / 2) * BEND };
    for (const end of new Set([source, target])) end.edges.push(edge);
    return edge;
  });

  for (const node of nodes.values()) {
    node.radius = node.kind === "value" ? 3.5 : Math.min(18, 4.5 + 2 * Math.sqrt(node.edges.length));
  }
  return { nodes: [...nodes.values()].sort((first, second) => second.edges.length - first.edges.length), edges };
}

/** The control point of an edge's curve. */
export function controlOf({ source, target, bend }) {
  const [dx, dy] = [target.x - source.x, target.y - source.y];
  const scale = bend / (Math.hypot(dx, dy) || 1);
  return { x: source.x + dx / 2 - dy * scale, y: source.y + dy / 2 + dx * scale };
}

/** The point at `t`, from 0 to 1, along an edge. */
export function pointOn(edge, t) {
  const control = controlOf(edge);
  const along = (axis) =>
    (1 - t) ** 2 * edge.source[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * edge.target[axis];
  return { x: along("x"), y: along("y") };
}

export function distanceTo(edge, x, y) {
  const pieces = edge.bend ? 6 : 1;
  let nearest = Infinity;
  for (let piece = 0; piece < pieces; piece++) {
    const [from, to] = [pointOn(edge, piece / pieces), pointOn(edge, (piece + 1) / pieces)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const t = Math.max(0, Math.min(1, ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1)));
    nearest = Math.min(nearest, Math.hypot(from.x + t * dx - x, from.y + t * dy - y));
  }
  return nearest;
}

/** A force that moves nodes off the lines of others, where they would seem to be part of those facts. */
export function forceClearance(nodes, edges) {
  if (nodes.length * edges.length > MOST_PAIRS) return null;
  return () => {
    for (const { source, target } of edges) {
      const length = Math.hypot(target.x - source.x, target.y - source.y) || 1;
      const [dx, dy] = [(target.x - source.x) / length, (target.y - source.y) / length];
      for (const node of nodes) {
        const along = (node.x - source.x) * dx + (node.y - source.y) * dy;
        const aside = (node.y - source.y) * dx - (node.x - source.x) * dy;
        if (node === source || node === target || along < 0 || along > length || Math.abs(aside) > CLEARANCE) continue;
        const push = (aside < 0 ? -1 : 1) * (CLEARANCE - Math.abs(aside)) * STRENGTH;
        node.vx -= dy * push;
        node.vy += dx * push;
      }
    }
  };
}
