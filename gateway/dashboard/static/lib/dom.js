// The one way in which elements are made. A string is always a text node, so nothing remembered can become markup.

/** `h("a.big", {href}, "text", [more])`. Children that are null, undefined, false or "" are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  fill(element, ...rest);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.includes("-") || name === "role" || name === "list") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** Text that somebody wrote: it keeps its line breaks, and its writing direction stays its own. */
export function said(text) {
  return h("span.said", { dir: "auto" }, text);
}

export function debounced(callback, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(callback, milliseconds);
  };
}
