// Finds out who is looking at whom, draws the frame, and shows the page that the address names.
import { ApiError, identify } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { currentRoute, link } from "./lib/routes.js";
import { onRestart, session, signOut } from "./lib/session.js";
import { applyTheme, themeButton } from "./lib/theme.js";
import { chatPage } from "./pages/chat.js";
import { clustersPage } from "./pages/clusters.js";
import { entitiesPage } from "./pages/entities.js";
import { graphPage } from "./pages/graph.js";
import { memoriesPage } from "./pages/memories.js";
import { overviewPage } from "./pages/overview.js";
import { queryPage } from "./pages/query.js";
import { requestsPage } from "./pages/requests.js";
import { rulesPage } from "./pages/rules.js";
import { signInPage } from "./pages/sign-in.js";
import { signalsPage } from "./pages/signals.js";
import { button, failure } from "./parts/controls.js";
import { icon } from "./parts/icons.js";
import { firstUser, userButton } from "./parts/users.js";

// A page `under` another is one of its tabs, and has no link of its own in the frame.
const PAGES = {
  overview: { title: "Overview", show: overviewPage },
  chat: { title: "Chat", show: chatPage },
  graph: { title: "Graph", show: graphPage },
  entities: { title: "Entities", show: entitiesPage },
  memories: { title: "Memories", show: memoriesPage },
  rules: { title: "Rules", show: rulesPage, under: "memories" },
  clusters: { title: "Clusters", show: clustersPage, under: "memories" },
  signals: { title: "Signals", show: signalsPage, under: "memories" },
  query: { title: "Query", show: queryPage },
  requests: { title: "Requests", show: requestsPage },
};

const app = document.getElementById("app");
let leaving = new AbortController();

async function start() {
  leavePage();
  try {
    session.identity = await identify();
    if (session.identity.user === null) {
      session.target = await firstUser();
      session.identity = await identify();
    }
  } catch (error) {
    const needsKey = error instanceof ApiError && error.status === 401;
    app.replaceChildren(
      needsKey ? signInPage() : h("div.gate", failure(error, start), button("Start afresh", signOut)),
    );
    return;
  }
  app.replaceChildren(frame());
  showPage();
}

function frame() {
  const main = h("main", { id: "page", tabIndex: -1 });
  const links = Object.entries(PAGES)
    .filter(([, page]) => !page.under)
    .map(([name, page]) => h("a", { href: link(name), "data-page": name }, icon(name), page.title));
  return h(
    "div.frame",
    h("button.skip", { onclick: () => main.focus() }, "Skip to the page"),
    h(
      "header.sidebar",
      h("a.brand", { href: link("overview") }, h("img", { src: "logo.svg", alt: "" }), h("span", "mnemogate")),
      userButton(),
      h("nav", { "aria-label": "Pages" }, links),
      h(
        "div.settings",
        themeButton(),
        session.identity.keyed && button("Sign out", signOut, { icon: "leave", style: "quiet" }),
      ),
    ),
    main,
  );
}

function showPage() {
  const main = document.getElementById("page");
  if (!main) return;
  leavePage();
  const route = currentRoute();
  const name = Object.hasOwn(PAGES, route.name) ? route.name : "overview";
  const page = PAGES[name];
  document.title = `${page.title} · mnemogate`;
  for (const anchor of app.querySelectorAll("[data-page]")) {
    anchor.setAttribute("aria-current", anchor.dataset.page === (page.under ?? name) ? "page" : "false");
  }
  main.replaceChildren(page.show(route.params, leaving.signal));
}

function leavePage() {
  leaving.abort();
  leaving = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

addEventListener("hashchange", () => {
  showPage();
  document.getElementById("page")?.focus({ preventScroll: true });
  scrollTo(0, 0);
});
onRestart(start);
applyTheme();
start();
