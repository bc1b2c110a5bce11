// A force that moves nodes off the lines of others, where they would seem to be part of those facts.

const CLEARANCE = 34;
const STRENGTH = 0.12;
const MOST_PAIRS = 20_000; // of a node and an edge; a larger graph does without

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
