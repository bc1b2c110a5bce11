// A user's memory as a whole: export, import and erase.
import { ApiError, memory, send } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { restart, session } from "../lib/session.js";
import { button, card, field, toast } from "./controls.js";
import { ask } from "./dialogs.js";
import { changed } from "./live.js";

const ERASE_WORD = "erase";

export function dataCard() {
  return card(
    "Data",
    h("p.muted", "An export holds everything that is stored for this user, as JSON."),
    h(
      "div.actions",
      button("Export", exportAll, { icon: "download" }),
      button("Import", importFile, { icon: "upload" }),
      button("Erase", erase, { icon: "delete", style: "risky" }),
    ),
  );
}

async function exportAll() {
  const href = URL.createObjectURL(await (await send("GET", "v1/memory/export")).blob());
  h("a", { href, download: `mnemogate-${new Date().toISOString().slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function importFile() {
  const file = h("input", { type: "file", accept: ".json,application/json", required: true });
  const hint = "For a ChatGPT, Claude, Open WebUI or mem0 history, or a very large file, run `mnemogate import`.";
  ask({
    title: "Import an export",
    verb: "Import",
    content: field("A mnemogate export", file, hint),
    async action() {
      await memory.post("/import", file.files[0]).catch((error) => {
        throw error.status === 404 ? new ApiError("this gateway cannot import.") : error;
      });
      changed("Imported.");
    },
  });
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
      h("p", "All that any agent has stored for ", h("strong", said(user)), reach, " will be deleted. This cannot be undone."),
      field(`Type “${ERASE_WORD}” to confirm`, word),
    ],
    async action() {
      if (word.value.trim().toLowerCase() !== ERASE_WORD) throw new Error(`Nothing was erased: type “${ERASE_WORD}” first.`);
      await memory.delete("");
      restart(); // the chat in this tab holds their words too
      toast("Erased.");
    },
  });
}
