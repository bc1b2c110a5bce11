// Addresses such as `#/entities?id=e_12`. They hold ids only: never a key, a user's name or remembered words.

export function link(page, params = {}) {
  const query = String(new URLSearchParams(params));
  return `#/${page}${query && `?${query}`}`;
}

export function currentRoute() {
  const [name, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { name, params: new URLSearchParams(query) };
}
