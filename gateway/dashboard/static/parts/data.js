// A user's memory as a whole: export, import and erase.
import { ApiError, memory, send } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { restart, session } from "../lib/session.js";
import { count, number } from "../lib/words.js";
import { button, card, field, toast } from "./controls.js";
import { ask, openDialog } from "./dialogs.js";
import { changed, growing } from "./live.js";

const ERASE_WORD = "erase";

export function dataCard() {
  return card(
    "Data",
    h("p.muted", "An export holds what every agent has stored for this user and the users within, as JSON."),
    h(
      "div.actions",
      button("Export", exportAll, { icon: "download" }),
      button("Import", importFile, { icon: "upload" }),
      button("Erase", erase, { icon: "delete", style: "risky" }),
    ),
  );
}

/** Export and Erase reach the same data, whichever agent or project is chosen. */
function wholeUser() {
  return { target: { ...session.target, agent: "", project: "" } };
}

async function exportAll() {
  const href = URL.createObjectURL(await (await send("GET", "v1/memory/export", wholeUser())).blob());
  h("a", { href, download: `mnemogate-${new Date().toISOString().slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function importFile() {
  const file = h("input", { type: "file", required: true });
  const hint =
    "An export from mnemogate, ChatGPT, Claude, Open WebUI or mem0. For a very large one, run “mnemogate import”.";
  ask({
    title: "Import a history",
    verb: "Import",
    content: field("File", file, hint),
    async action() {
      const report = await memory.post("/import", file.files[0]).catch((error) => {
        throw error.status === 404 ? new ApiError("this gateway cannot import.") : error;
      });
      changed(`Imported ${count(report.imported, "memory", "memories")}; ${number(report.known)} already known.`);
      if (report.unreadable) showUnreadable(report);
    },
  });
}

function showUnreadable({ unreadable, errors }) {
  const row = ({ position, reason }) => h("li", said(`${position}: ${reason}`));
  const summary = h("p", `${count(unreadable, "record")} could not be read. The rest went in.`);
  openDialog("Not everything was imported", h("div.stack", summary, growing(errors, row, 10)));
}

function erase() {
  const word = h("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  const { user, within } = session.identity;
  const reach = within ? [" within ", said(within)] : ", and for every user within them,";
  ask({
    title: "Erase this user?",
    verb: "Erase for good",
    isDangerous: true,
    content: [
      h(
        "p",
        "All that any agent has stored for ",
        h("strong", said(user)),
        reach,
        " will be deleted. This cannot be undone.",
      ),
      field(`Type “${ERASE_WORD}” to confirm`, word),
    ],
    async action() {
      if (word.value.trim().toLowerCase() !== ERASE_WORD)
        throw new Error(`Nothing was erased: type “${ERASE_WORD}” first.`);
      await memory.delete("", wholeUser());
      restart(); // the chat in this tab holds their words too
      toast("Erased.");
    },
  });
}
