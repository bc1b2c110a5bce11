import { buildNetwork } from "../graph/network.js";
import { legendSample } from "../graph/painter.js";
import { GraphView } from "../graph/view.js";
import { memory } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { keep, kept, link } from "../lib/routes.js";
import { capitalised, count, isCalled, number } from "../lib/words.js";
import { button, empty, heading, searchBox, toChat } from "../parts/controls.js";
import { factRow, listSuggestions, showFact } from "../parts/facts.js";
import { growing, live } from "../parts/live.js";

const STANDINGS = ["stated", "inferred", "suggested", "retired"];

/** `?id=ID` starts on that entity. */
export function graphPage(params, leaving) {
  const shown = new Set(kept("standings", STANDINGS));
  const view = new GraphView({ shown, onNode, onEdge: (edge) => showFact(edge.fact), leaving });
  const search = searchBox("Find an entity", () => select(null));
  const details = h("div.details");
  const legend = h("div.legend", { role: "group", "aria-label": "Facts to show" });
  const zoom = h(
    "div.zoom",
    button("Zoom in", () => view.zoomBy(1.6), { icon: "plus", style: "bare" }),
    button("Zoom out", () => view.zoomBy(1 / 1.6), { icon: "minus", style: "bare" }),
    button("Fit everything", () => view.fit(), { icon: "fit", style: "bare" }),
  );
  const panel = h("aside.card.panel", { "aria-label": "Entities and their facts" }, search, details);
  const layout = h("div.graph", h("div.card.stage", view.element, legend, zoom), panel);
  let network = { nodes: [], edges: [] };
  let selectedId = kept("selected", params.get("id"));

  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && !selected()) details.querySelector(".pick")?.click();
  });

  function onNode(node) {
    select(node);
    if (node) panel.scrollIntoView({ block: "nearest" }); // on a phone it is below the graph
  }

  function select(node) {
    selectedId = node?.id;
    if (!leaving.aborted) keep("selected", selectedId);
    view.select(node);
    const hadFocus = details.contains(document.activeElement);
    fill(details, node ? nodeDetails(node) : directory());
    if (hadFocus) details.querySelector("button")?.focus();
  }

  function directory() {
    const found = network.nodes.filter((node) => node.kind !== "value" && isCalled(node, search.value));
    const row = (node) => {
      const label = [
        h(`span.dot.${node.kind}`),
        h("span.grow", said(node.name)),
        h("small", number(node.edges.length)),
      ];
      return h("li", h("button.pick", { onclick: () => (select(node), view.centreOn(node)) }, label));
    };
    return [h("h3", count(found.length, "entity", "entities")), growing(found, row, 50)];
  }

  function nodeDetails(node) {
    const facts = node.edges.filter((edge) => shown.has(edge.standing)).map((edge) => edge.fact);
    return [
      h(
        "header",
        h("h2", said(node.name)),
        button("Back to all", () => select(null), { icon: "close", style: "bare" }),
      ),
      node.kind !== "value" && h("a", { href: link("entities", { id: node.id }) }, `Open this ${node.kind}`),
      growing(facts, factRow, 50),
    ];
  }

  function legendEntry(standing) {
    const onchange = ({ target }) => {
      shown[target.checked ? "add" : "delete"](standing);
      keep("standings", [...shown]);
      select(selected());
    };
    const total = network.edges.filter((edge) => edge.standing === standing).length;
    const box = h("input", { type: "checkbox", checked: shown.has(standing), onchange });
    return h("label", box, legendSample(standing, leaving), `${capitalised(standing)} `, h("small", number(total)));
  }

  const selected = () => network.nodes.find((node) => node.id === selectedId) ?? null;
  const load = async () => {
    const isFirst = !network.nodes.length;
    const [entities, ...facts] = await Promise.all([
      memory.all("/graph/entities"),
      memory.all("/facts"),
      memory.all("/facts/history"),
      listSuggestions(),
    ]);
    network = buildNetwork(entities, facts.flat(), network);
    if (!network.edges.length) {
      return empty(
        "No facts yet",
        "Say something like “My sister Noor lives in Namur”, and it appears here.",
        toChat(),
      );
    }
    view.show(network);
    fill(legend, STANDINGS.map(legendEntry));
    select(selected());
    if (isFirst && selected()) view.centreOn(selected());
    return layout;
  };
  return h(
    "div.stack",
    heading("Graph", "Click a line for the turn that it came from, or an entity for its facts."),
    live(load),
  );
}
