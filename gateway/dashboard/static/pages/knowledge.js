import { admin, segment, send } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { count, when } from "../lib/words.js";
import { button, empty, field, heading, meta } from "../parts/controls.js";
import { ask, openDialog } from "../parts/dialogs.js";
import { changed, live, paged } from "../parts/live.js";

const pathOf = (name) => `/knowledge/${segment(name)}`;
const call = (method, name, body) => send(method, `v1/admin${pathOf(name)}`, { body, target: {} });
const textOf = async (name) => (await call("GET", name)).text();

export function knowledgePage() {
  const list = paged({
    fetchPage: (page) => admin.get("/knowledge", page),
    row,
    whenEmpty: () => empty("No documents yet", "Add a handbook or a price list, as plain text or Markdown."),
  });
  const purpose = ["Documents that are recalled for every user of the tenant ", said(session.identity.tenant), "."];
  const add = button("Add a document", () => edit(), { icon: "plus" });
  return h("div.stack", heading("Knowledge", purpose, add), h("div.card", list));
}

function row({ name, characters, stored_at: storedAt }) {
  const text = async () => h("pre.block", said(await textOf(name)));
  const show = button(said(name), () => openDialog(name, live(text), "drawer"), { style: "link" });
  return h(
    "li",
    h("div.grow", h("p.content", show), meta(count(characters, "character"), ["stored ", when(storedAt)])),
    h(
      "div.actions.tools",
      button("Replace", async () => edit(name, await textOf(name)), { icon: "edit", style: "bare" }),
      button("Remove", () => remove(name), { icon: "delete", style: "bare" }),
    ),
  );
}

/** With a name, it replaces that document. A chosen file goes as it is, since the gateway tells whether it is text. */
function edit(oldName, oldText = "") {
  const name = h("input", { value: oldName ?? "", required: true, maxLength: 256, readOnly: Boolean(oldName) });
  const text = h("textarea", { value: oldText, rows: 10, required: true, dir: "auto" });
  const typed = field("Or the text", text);
  const onchange = () => {
    name.value ||= file.files[0]?.name ?? "";
    typed.hidden = text.disabled = file.files.length > 0;
  };
  const file = h("input", { type: "file", onchange });
  ask({
    title: oldName ? "Replace this document" : "Add a document",
    verb: oldName ? "Replace" : "Add",
    content: [field("Name", name), field("File", file, "Plain text or Markdown."), typed],
    async action() {
      const wanted = oldName ?? name.value.trim();
      if (!oldName && (await admin.all("/knowledge")).some((each) => each.name === wanted)) {
        throw new Error("There is a document of that name. Replace it, or choose another name.");
      }
      await call("PUT", wanted, new Blob([file.files[0] ?? text.value], { type: "text/markdown" }));
      changed(oldName ? "Replaced." : "Added.");
    },
  });
}

function remove(name) {
  ask({
    title: "Remove this document?",
    verb: "Remove for good",
    isDangerous: true,
    content: h("p", h("strong", said(name)), " will no longer be recalled for anyone. This cannot be undone."),
    action: () => admin.delete(pathOf(name)).then(() => void changed("Removed.")),
  });
}
