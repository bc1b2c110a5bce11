// Finds out who is looking at whom, draws the frame, and shows the page that the address names.
import { ApiError, identify } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { currentRoute, keep, kept, link } from "./lib/routes.js";
import { onRestart, session, signOut } from "./lib/session.js";
import { applyTheme, themeButton } from "./lib/theme.js";
import { aboutPage } from "./pages/about.js";
import { chatPage } from "./pages/chat.js";
import { clustersPage } from "./pages/clusters.js";
import { conversationsPage } from "./pages/conversations.js";
import { costsPage } from "./pages/costs.js";
import { entitiesPage } from "./pages/entities.js";
import { graphPage } from "./pages/graph.js";
import { knowledgePage } from "./pages/knowledge.js";
import { memoriesPage } from "./pages/memories.js";
import { overviewPage } from "./pages/overview.js";
import { policyPage } from "./pages/policy.js";
import { queryPage } from "./pages/query.js";
import { requestsPage } from "./pages/requests.js";
import { rulesPage } from "./pages/rules.js";
import { signInPage } from "./pages/sign-in.js";
import { signalsPage } from "./pages/signals.js";
import { button, failure } from "./parts/controls.js";
import { openDialog, reopen } from "./parts/dialogs.js";
import { icon } from "./parts/icons.js";
import { importStatus } from "./parts/imports.js";
import { pauseNotice } from "./parts/health.js";
import { firstUser, userButton } from "./parts/users.js";

// A page `under` another is one of its tabs, and has no link of its own in the frame. One for an `admin` is shown only
// to such a key. A page's name is also that of its icon.
const PAGES = {
  about: { title: "About me", show: aboutPage },
  conversations: { title: "Conversations", show: conversationsPage },
  chat: { title: "Chat", show: chatPage },
  memories: { title: "Memories", show: memoriesPage },
  rules: { title: "Rules", show: rulesPage, under: "memories" },
  clusters: { title: "Clusters", show: clustersPage, under: "memories" },
  signals: { title: "Signals", show: signalsPage, under: "memories" },
  graph: { title: "Graph", show: graphPage },
  entities: { title: "Entities", show: entitiesPage },
  query: { title: "Query", show: queryPage },
  requests: { title: "Requests", show: requestsPage },
  overview: { title: "Overview", show: overviewPage },
  policy: { title: "Policy", show: policyPage, admin: true },
  knowledge: { title: "Knowledge", show: knowledgePage, admin: true },
  cost: { title: "Cost", show: costsPage, admin: true },
};

const [HOME] = Object.keys(PAGES);
const IN_PHONE_BAR = 4; // the other pages are under More

const app = document.getElementById("app");
let leaving = new AbortController();
const drawersLeft = new Map(); // by the history's entry in which they were open

async function start() {
  leavePage();
  drawersLeft.clear();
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

function mayOpen(name) {
  return Object.hasOwn(PAGES, name) && (session.identity.admin || !PAGES[name].admin);
}

function frame() {
  const main = h("main", { id: "page", tabIndex: -1 });
  const names = Object.keys(PAGES).filter((name) => mayOpen(name) && !PAGES[name].under);
  const anchor = (name) => h("a", { href: link(name), "data-page": name }, icon(name), PAGES[name].title);
  const showMore = () => {
    const onclick = () => menu.close(); // also when the link is to the page that is open
    const others = h("nav.menu", { "aria-label": "More pages", onclick }, names.slice(IN_PHONE_BAR).map(anchor));
    const menu = openDialog("More", others);
  };
  const links = names.map(anchor);
  links.splice(IN_PHONE_BAR, 0, h("button.more", { onclick: showMore }, icon("more"), "More"));
  return h(
    "div.frame",
    h("button.skip", { onclick: () => main.focus() }, "Skip to the page"),
    h(
      "header.sidebar",
      h("a.brand", { href: link(HOME) }, h("img", { src: "logo.svg", alt: "" }), h("span", "mnemogate")),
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
  const name = mayOpen(route.name) ? route.name : HOME;
  const page = PAGES[name];
  document.title = `${page.title} · mnemogate`;
  for (const anchor of app.querySelectorAll("[data-page]")) {
    anchor.setAttribute("aria-current", anchor.dataset.page === (page.under ?? name) ? "page" : "false");
  }
  main.replaceChildren(pauseNotice(), importStatus, page.show(route.params, leaving.signal));
  returnToPlace(main, leaving.signal);
}

/** After Back, the page is scrolled as it was left, and has the same drawers open. */
function returnToPlace(main, signal) {
  const { id, top = 0 } = kept("place", {});
  const scroll = () => {
    scrollTo(0, top);
    if (!main.querySelector("[aria-busy=true]")) main.removeEventListener("loaded", scroll);
  };
  scrollTo(0, top);
  if (top) main.addEventListener("loaded", scroll, { signal });
  if (!document.querySelector("dialog[open]")) drawersLeft.get(id)?.forEach(reopen);
  drawersLeft.delete(id);
}

function notePlace({ target }) {
  if (!target.closest("a[href^='#']")) return;
  const id = Math.random();
  keep("place", { id, top: scrollY });
  drawersLeft.set(id, document.querySelectorAll("dialog.drawer"));
}

function leavePage() {
  leaving.abort();
  leaving = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

history.scrollRestoration = "manual"; // the browser would scroll before the page has its content
addEventListener("click", notePlace, { capture: true });
addEventListener("hashchange", () => {
  showPage();
  if (!document.querySelector("dialog[open]")) document.getElementById("page")?.focus({ preventScroll: true });
});
onRestart(start);
applyTheme();
start();
