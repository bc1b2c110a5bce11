// Importing a history. Its progress, and then its outcome, stay above every page until they are dismissed.
import { eventsOf, send, withQuery } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { onRestart, session } from "../lib/session.js";
import { count, number } from "../lib/words.js";
import { button, field, select } from "./controls.js";
import { ask } from "./dialogs.js";
import { changed, growing } from "./live.js";

const STORED_AS = "mnemogate-import";
const DATE_ORDERS = { "": "Work it out", "day-first": "Day first", "month-first": "Month first" };
const UNFINISHED = "What went in stays, and importing the file again adds only the rest.";
// The counts of a report, beside what was imported.
const LEFT_OUT = {
  known: "already known",
  deleted: "deleted earlier, and left out",
  excluded: "excluded by the policy",
  temporary: "left out as temporary chats",
};

export const importStatus = h("section.import", { "aria-label": "Import", hidden: true });
let running = null;

export function askToImport() {
  if (running) throw new Error("An import is running. Wait for it, or cancel it.");
  const file = h("input", { type: "file", required: true });
  const whose = h("input", { autocomplete: "off" });
  const dates = select("Dates such as 03/04/2024", DATE_ORDERS);
  const hint = "An export from mnemogate, ChatGPT, Claude, Open WebUI or mem0, or JSON Lines of messages.";
  const options = h(
    "div.stack",
    field("Whose history", whose, "Only for a file that holds several people's."),
    field("Dates such as 03/04/2024", dates),
  );
  ask({
    title: "Import a history",
    verb: "Import",
    content: [field("File", file, hint), h("details", h("summary", "Options"), options)],
    action: () => void run(file.files[0], { "from-user": whose.value.trim(), dates: dates.value }),
  });
}

async function run(file, options) {
  const { signal } = (running = new AbortController());
  const subject = `${file.name} into ${session.identity.user}`;
  const bar = h("progress", { "aria-label": "Imported so far" });
  const stage = h("span.muted", "Reading the file…");
  const cancel = button("Cancel", () => running.abort());
  show("busy", h("div.grow", h("strong", "Importing ", said(subject)), " ", stage, bar), cancel);
  importStatus.scrollIntoView({ block: "nearest" });
  store({ subject, fault: `The page was left, which stopped it. ${UNFINISHED}` });
  const outcome = { subject };
  let reached = "";
  try {
    const path = withQuery("v1/memory/import", { ...options, stream: true });
    for await (const event of eventsOf(await send("POST", path, { body: file, signal }))) {
      if ("imported" in event) outcome.report = event;
      else {
        Object.assign(bar, { max: event.total, value: event.done });
        stage.textContent = reached = `${number(event.done)} of ${count(event.total, "record")}`;
      }
    }
    if (!outcome.report) throw new Error("The gateway broke off.");
  } catch (error) {
    const cause = signal.aborted ? "" : error.message.replace(/\.?$/, ". ");
    const advice = error.status === 413 ? "Run “mnemogate import” for a file of this size." : "";
    const state = reached ? `It had reached ${reached}. ${UNFINISHED}` : signal.aborted ? UNFINISHED : advice;
    Object.assign(outcome, { fault: cause + state, wasCancelled: signal.aborted });
  }
  running = null;
  store(outcome);
  showOutcome(outcome);
  await changed();
}

function show(tone, ...content) {
  importStatus.className = `import notice ${tone}`;
  importStatus.hidden = false;
  fill(importStatus, content);
}

function showOutcome({ subject, report, fault, wasCancelled }) {
  const verdict = report ? "Imported " : wasCancelled ? "Cancelled the import of " : "Could not import ";
  const words = h("div.grow", { role: "status" }, h("strong", verdict, said(subject)), h("p", said(fault ?? "")));
  if (report) fill(words, words.firstChild, details(report));
  const tone = report ? (report.unreadable ? "warn" : "good") : wasCancelled ? "warn" : "bad";
  show(tone, words, button("Dismiss", dismiss));
}

function details(report) {
  const { imported, unreadable, errors, warnings } = report;
  const others = Object.entries(LEFT_OUT).filter(([name]) => report[name]);
  const counts = [
    `${count(imported, "memory", "memories")} added`,
    ...others.map(([name, fate]) => `${number(report[name])} ${fate}`),
  ];
  return [
    h("p", `${counts.join("; ")}.`),
    warnings.map((warning) => h("p", said(warning))),
    unreadable > 0 && [
      h("p", `${count(unreadable, "record")} could not be read:`),
      growing(errors, ({ position, reason }) => h("li", said(`${position}: ${reason}`)), 3),
    ],
  ];
}

function store(outcome) {
  sessionStorage.setItem(STORED_AS, JSON.stringify(outcome));
}

function dismiss() {
  sessionStorage.removeItem(STORED_AS);
  importStatus.hidden = true;
}

// The next to sign in is not told whose history it was.
onRestart(() => session.identity?.keyed && !session.key && dismiss());
addEventListener("beforeunload", (event) => running && event.preventDefault());
if (STORED_AS in sessionStorage) showOutcome(JSON.parse(sessionStorage[STORED_AS]));
