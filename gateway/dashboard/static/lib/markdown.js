// A reply as Markdown. Only marked's lexer is used: elements are made from its tokens, and no string becomes markup.
import { lexer } from "../vendor/marked/marked.esm.js";
import { h, said } from "./dom.js";

const LONGEST = 100_000; // characters; anything longer is shown as it is, so that it cannot hold up the page
const FOLLOWABLE = /^(https?:\/\/|mailto:)/i;
// The lexer leaves named entities to the browser's parser, which is not used here.
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

const all = (tokens) => tokens.map((token) => (ELEMENTS[token.type] ?? asWritten)(token));
const asWritten = ({ raw }) => raw;
const wrapped = (tag) => (token) => h(tag, all(token.tokens));
const unescaped = (text) => text.replace(/&(amp|lt|gt|quot|apos|nbsp);/g, (_, name) => ENTITIES[name]);

const ELEMENTS = {
  space: () => null,
  def: () => null,
  text: ({ tokens, text }) => (tokens ? all(tokens) : unescaped(text)),
  escape: ({ text }) => text,
  paragraph: wrapped("p"),
  blockquote: wrapped("blockquote"),
  list_item: wrapped("li"),
  strong: wrapped("strong"),
  em: wrapped("em"),
  del: wrapped("del"),
  heading: ({ depth, tokens }) => h(depth < 3 ? "h4" : "h5", all(tokens)), // below the page's own
  br: () => h("br"),
  hr: () => h("hr"),
  checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  codespan: ({ text }) => h("code", text),
  code: ({ text }) => h("pre.block", h("code", text)),
  html: ({ raw, block }) => (block ? h("p", said(raw.trimEnd())) : raw),
  list: ({ ordered, start, items }) => (ordered ? h("ol", { start }, all(items)) : h("ul", all(items))),
  link: ({ href, tokens }) => anchor(href, all(tokens)),
  // To fetch an image would tell its host whatever the model had put into the address.
  image: ({ href, text }) => anchor(href, `Image${text && `: ${text}`}`),
  table: ({ header, rows }) => h("div.wide", h("table", tableRow(header), rows.map(tableRow))),
};

function anchor(address, label) {
  const href = unescaped(address);
  return FOLLOWABLE.test(href) ? h("a", { href, title: href, target: "_blank", rel: "noreferrer" }, label) : label;
}

function tableRow(cells) {
  return h(
    "tr",
    cells.map(({ header, align, tokens }) => h(`${header ? "th" : "td"}.${align ?? "left"}`, all(tokens))),
  );
}

export function markdown(text) {
  try {
    if (text.length <= LONGEST)
      return h("div.markdown", { dir: "auto" }, all(lexer(text, { gfm: true, breaks: true })));
  } catch {
    // It nests too deeply.
  }
  return said(text);
}
