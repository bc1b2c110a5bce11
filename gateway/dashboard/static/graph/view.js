// The interactive view: D3 lays the network out and handles zooming and dragging.
import { fill, h, said } from "../lib/dom.js";
import { count, sentence } from "../lib/words.js";
import d3 from "../vendor/d3/index.js";
import { distanceTo, forceClearance } from "./network.js";
import { paint, readPalette, screenRadius } from "./painter.js";

const LARGE = 400; // nodes from which the layout trades polish for speed
const TICK_MILLISECONDS = 60; // of layout in each frame, so that the page answers meanwhile
const REACH = 7; // pixels by which a click may miss
const ELBOW_ROOM = 36; // around each node, for its name
const PAN = 60;
const MARGIN = 44;
const KEYS_HELP = "Arrow keys move, plus and minus zoom, and 0 fits everything. The list beside it has the same facts.";

export class GraphView {
  #canvas = h("canvas", { tabIndex: 0, role: "application" });
  #tooltip = h("div.tooltip", { role: "tooltip", hidden: true });
  #simulation = d3.forceSimulation().stop();
  #zoom = d3.zoom().scaleExtent([0.02, 8]).clickDistance(4);
  #transform = d3.zoomIdentity;
  #palette = readPalette();
  #network = { nodes: [], edges: [] };
  #size = { width: 0, height: 0 };
  #selected = null;
  #hovered = null;
  #following = "all"; // what the camera keeps in view while the layout moves: "all", a node, or nothing
  #frame = 0;
  #shown;
  #leaving;

  /** `shown` is the set of standings to draw, and `leaving` the signal that ends all work. */
  constructor({ shown, onNode, onEdge, leaving }) {
    this.#shown = shown;
    this.#leaving = leaving;
    this.element = h("div.viewport", this.#canvas, this.#tooltip);
    this.#zoom.on("zoom", ({ transform, sourceEvent }) => {
      this.#transform = transform;
      if (sourceEvent) this.#following = null;
      this.#redraw();
    });
    d3.select(this.#canvas).call(this.#dragging()).call(this.#zoom);
    this.#canvas.onclick = (event) => {
      const found = this.#find(...d3.pointer(event));
      if (found?.fact) onEdge(found);
      else onNode(found);
    };
    this.#canvas.onpointermove = (event) => this.#hover(event.buttons ? null : this.#find(...d3.pointer(event)), event);
    this.#canvas.onpointerleave = () => this.#hover(null);
    this.#canvas.onkeydown = (event) => this.#press(event, onNode);

    const observer = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
    observer.observe(this.element);
    leaving.addEventListener("abort", () => observer.disconnect());
    addEventListener("themechange", () => ((this.#palette = readPalette()), this.#redraw()), { signal: leaving });
  }

  show(network) {
    const { nodes, edges } = network;
    const isLarge = nodes.length > LARGE;
    const isNew = !this.#network.nodes.length;
    this.#network = network;
    this.#hovered = null;
    if (this.#following?.id) this.#following = nodes.find(({ id }) => id === this.#following.id);
    // What is inferred would pull each family into a knot, so it pulls gently, unless nothing else holds a node.
    const pulls = ({ standing }) => standing !== "inferred";
    const isFirm = (edge) => pulls(edge) || !edge.target.edges.some(pulls);
    const gentle = edges.filter((edge) => !isFirm(edge));
    const length = ({ source, target }) =>
      55 + 11 * Math.sqrt(Math.min(source.edges.length, 100) + target.edges.length);
    this.#simulation
      .force("link", null)
      .force("kin", null)
      .nodes(nodes)
      .force("link", d3.forceLink(edges.filter(isFirm)).distance(length))
      .force("kin", d3.forceLink(gentle).distance(190).strength(0.04))
      .force(
        "charge",
        d3
          .forceManyBody()
          .strength(-420)
          .theta(isLarge ? 1.4 : 0.9),
      )
      .force("room", isLarge ? null : d3.forceCollide(ELBOW_ROOM))
      .force("clearance", forceClearance(nodes, edges.filter(pulls)))
      .force("x", d3.forceX().strength(0.04))
      .force("y", d3.forceY().strength(0.06))
      .alphaDecay(isLarge ? 0.07 : 0.02)
      .alphaMin(0.005)
      .alpha(isNew ? 1 : 0.1);
    const contents = `${count(nodes.length, "node")} and ${count(edges.length, "fact")}`;
    this.#canvas.setAttribute("aria-label", `A graph of ${contents}. ${KEYS_HELP}`);
    this.#canvas.setAttribute("aria-busy", true);
    this.#redraw();
  }

  select(node) {
    this.#selected = node;
    this.#redraw();
  }

  centreOn(node) {
    this.#following = node;
    this.#follow();
  }

  fit() {
    this.#following = "all";
    this.#follow();
  }

  zoomBy(factor) {
    this.#following = null;
    d3.select(this.#canvas).call(this.#zoom.scaleBy, factor);
  }

  #follow() {
    const { width, height } = this.#size;
    if (!this.#following || !width || !this.#network.nodes.length) return;
    const { x, y, zoom } = this.#following === "all" ? this.#whole() : this.#around(this.#following);
    const transform = d3.zoomIdentity
      .translate(width / 2, height / 2)
      .scale(zoom)
      .translate(-x, -y);
    if (String(transform) !== String(this.#transform)) d3.select(this.#canvas).call(this.#zoom.transform, transform);
  }

  #whole() {
    const extent = (axis) =>
      this.#network.nodes.reduce(
        ([low, high], node) => [Math.min(low, node[axis]), Math.max(high, node[axis])],
        [Infinity, -Infinity],
      );
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const { width, height } = this.#size;
    const zoom = Math.min(1.5, (width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
    return { x: (left + right) / 2, y: (top + bottom) / 2, zoom: Math.max(0.02, zoom) };
  }

  /** With its neighbours in sight, unless they are so far off that nothing could be read. */
  #around({ x, y, edges }) {
    const ends = edges.flatMap(({ source, target }) => [source, target]);
    const reach = (axis, centre) => ends.reduce((most, end) => Math.max(most, Math.abs(end[axis] - centre)), 1);
    const { width, height } = this.#size;
    const zoom = Math.min((width / 2 - MARGIN) / reach("x", x), (height / 2 - MARGIN) / reach("y", y));
    return { x, y, zoom: Math.max(this.#network.nodes.length > LARGE ? 0.9 : 0.4, Math.min(1.5, zoom)) };
  }

  #resize({ width, height }) {
    this.#size = { width, height };
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    this.#follow();
    this.#redraw();
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.#leaving.aborted) this.#draw();
    });
  }

  #isMoving() {
    return Math.max(this.#simulation.alpha(), this.#simulation.alphaTarget()) > this.#simulation.alphaMin();
  }

  #draw() {
    if (this.#isMoving()) {
      const deadline = performance.now() + TICK_MILLISECONDS;
      do this.#simulation.tick();
      while (this.#isMoving() && !this.#simulation.alphaTarget() && performance.now() < deadline);
      this.#follow();
      this.#redraw();
    }
    const context = this.#canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    paint(context, {
      ...this.#size,
      nodes: this.#network.nodes,
      edges: this.#edges(),
      transform: this.#transform,
      palette: this.#palette,
      focus: this.#selected,
      hovered: this.#hovered,
    });
    this.#canvas.setAttribute("aria-busy", this.#isMoving());
  }

  #edges() {
    return this.#network.edges.filter((edge) => this.#shown.has(edge.standing));
  }

  #nodeAt(screenX, screenY) {
    const [x, y] = this.#transform.invert([screenX, screenY]);
    const { k } = this.#transform;
    return nearest(
      this.#network.nodes,
      (node) => Math.hypot(node.x - x, node.y - y) * k - screenRadius(node, k),
      REACH / 2,
    );
  }

  /** The node at a point of the screen or else the edge, with those of the selected node before the dimmed ones. */
  #find(screenX, screenY) {
    const [x, y] = this.#transform.invert([screenX, screenY]);
    const among = (edges) => nearest(edges, (edge) => distanceTo(edge, x, y) * this.#transform.k, REACH);
    const own = this.#selected?.edges.filter((edge) => this.#shown.has(edge.standing)) ?? [];
    return this.#nodeAt(screenX, screenY) ?? among(own) ?? among(this.#edges());
  }

  #hover(found, event) {
    this.#tooltip.hidden = !found;
    this.#canvas.classList.toggle("pointing", Boolean(found));
    if (found) {
      fill(
        this.#tooltip,
        said(found.fact ? sentence(found.fact) : found.name),
        " ",
        h("small", found.standing ?? found.kind),
      );
      const [x, y] = d3.pointer(event);
      this.#tooltip.style.left = `${Math.max(0, Math.min(x + 12, this.#size.width - this.#tooltip.offsetWidth))}px`;
      this.#tooltip.style.top = `${Math.max(0, y - this.#tooltip.offsetHeight - 8)}px`;
    }
    if (found === this.#hovered) return;
    this.#hovered = found;
    this.#redraw();
  }

  #dragging() {
    const subject = ({ x, y }) => {
      const node = this.#nodeAt(x, y);
      return node && { node, x, y };
    };
    const move = ({ subject: { node }, x, y }) => {
      this.#following = null;
      [node.fx, node.fy] = [node.x, node.y] = this.#transform.invert([x, y]);
      if (this.#network.nodes.length <= LARGE) this.#simulation.alphaTarget(0.15);
      this.#redraw();
    };
    const drop = () => this.#simulation.alphaTarget(0);
    return d3.drag().container(this.#canvas).clickDistance(4).subject(subject).on("drag", move).on("end", drop);
  }

  #press(event, onNode) {
    const pan = (x, y) => {
      this.#following = null;
      d3.select(this.#canvas).call(this.#zoom.translateBy, x / this.#transform.k, y / this.#transform.k);
    };
    const action = {
      ArrowLeft: () => pan(PAN, 0),
      ArrowRight: () => pan(-PAN, 0),
      ArrowUp: () => pan(0, PAN),
      ArrowDown: () => pan(0, -PAN),
      "+": () => this.zoomBy(1.3),
      "=": () => this.zoomBy(1.3),
      "-": () => this.zoomBy(1 / 1.3),
      0: () => this.fit(),
      Escape: () => onNode(null),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

function nearest(items, distanceOf, limit) {
  let [best, least] = [null, limit];
  for (const item of items) {
    const distance = distanceOf(item);
    if (distance < least) [best, least] = [item, distance];
  }
  return best;
}
