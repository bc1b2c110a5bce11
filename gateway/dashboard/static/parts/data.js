// A user's memory as a whole: export, import and erase.
import { memory, send } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { restart, session } from "../lib/session.js";
import { count } from "../lib/words.js";
import { button, card, field, toast } from "./controls.js";
import { ask } from "./dialogs.js";
import { askToImport } from "./imports.js";
import { growing } from "./live.js";

const ERASE_WORD = "erase";

export function dataCard() {
  return card(
    "Your data",
    h("p.muted", "Take all of it with you as JSON, bring in your history from another app, or erase it all."),
    h(
      "div.actions",
      button("Export", exportAll, { icon: "download" }),
      button("Import", askToImport, { icon: "upload" }),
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

function erase() {
  const word = h("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  const { user, within } = session.identity;
  const reach = within && [" within ", said(within)];
  ask({
    title: "Erase this user?",
    verb: "Erase for good",
    isDangerous: true,
    content: [
      h(
        "p",
        "All that any agent has stored, in any project, for ",
        h("strong", said(user)),
        reach,
        " will be deleted. This cannot be undone.",
      ),
      field(`Type “${ERASE_WORD}” to confirm`, word),
    ],
    async foresee() {
      const { memories, within: inner = {} } = await memory.delete("?dry_run=true", wholeUser());
      const row = ([name, own]) => h("li", h("span", said(name), ` (${count(own, "memory", "memories")})`));
      const others = Object.entries(inner);
      return [
        h("p", `That is ${count(memories, "memory", "memories")}, with every fact and rule, and the log of requests.`),
        others.length > 0 && h("section", h("h3", "The users within are erased too"), growing(others, row, 5)),
      ];
    },
    async action() {
      if (word.value.trim().toLowerCase() !== ERASE_WORD)
        throw new Error(`Nothing was erased: type “${ERASE_WORD}” first.`);
      await memory.delete("", wholeUser());
      restart(); // the chat in this tab holds their words too
      toast("Erased.");
    },
  });
}
