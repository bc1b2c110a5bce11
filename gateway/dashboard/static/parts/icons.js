// Line icons on a grid of 24, each one path.

const SVG = "http://www.w3.org/2000/svg";
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  chat: "M6 4h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-7l-5 4v-4a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  graph: `${ring(6, 7, 2.5)}${ring(18, 6, 2.5)}${ring(12, 18, 2.5)}M8.5 6.8l7-.6M7.2 9.3l3.6 6.4M16.9 8.3l-3.8 7.4`,
  entities: `${ring(12, 8, 4)}M4.5 20a7.5 6 0 0 1 15 0`,
  memories: "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  query: `${ring(10.5, 10.5, 6.5)}M15.5 15.5L21 21`,
  requests: "M4 8h15l-4-4M20 16H5l4 4",
  about: `${ring(12, 12, 9)}${ring(12, 10, 3)}M6 18.5a7 6 0 0 1 12 0`,
  conversations: "M4 4h11v8H9l-5 3zM18 9h2v11l-4-3h-6v-2",
  policy: "M12 3l8 3v6q0 6-8 9q-8-3-8-9V6zM9 12l2 2 4-4",
  knowledge: "M12 6q-3-2-8-2v14q5 0 8 2q3-2 8-2V4q-5 0-8 2zM12 6v14",
  cost: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  more: `${ring(5, 12, 1)}${ring(12, 12, 1)}${ring(19, 12, 1)}`,
  theme: `${ring(12, 12, 8)}M12 4v16M12 9l4-4M12 14l7-6M12 19l8-7`,
  leave: "M10 4H5v16h5M10 12h11l-4-4M21 12l-4 4",
  choose: "M8 9l4-4 4 4M8 15l4 4 4-4",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  pin: "M8 4h8M10 4v6l-3 4h10l-3-4V4M12 14v7",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  hide: `M3 12q9-12 18 0q-9 12-18 0${ring(12, 12, 2.5)}M5 20L19 4`,
  restore: "M5 5v5h5M5.5 10a7.5 7.5 0 1 1 0 5.5",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  up: "M3 11h4v9H3zM7 11l4-7q3 0 2.5 3L13 10h6q2 0 1.6 2l-1.4 6.5Q19 20 17 20H7",
  down: "M3 13h4V4H3zM7 13l4 7q3 0 2.5-3L13 14h6q2 0 1.6-2l-1.4-6.5Q19 4 17 4H7",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
