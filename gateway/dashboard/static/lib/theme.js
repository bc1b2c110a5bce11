// Light or dark: the system's choice, unless the user has made another.
import { button } from "../parts/controls.js";

const STORED_AS = "mnemogate-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function currentTheme() {
  return localStorage.getItem(STORED_AS) ?? (systemIsDark.matches ? "dark" : "light");
}

export function applyTheme() {
  document.documentElement.dataset.theme = currentTheme();
  dispatchEvent(new Event("themechange"));
}

export function themeButton() {
  const flip = () => {
    const wanted = currentTheme() === "dark" ? "light" : "dark";
    if ((wanted === "dark") === systemIsDark.matches) localStorage.removeItem(STORED_AS);
    else localStorage.setItem(STORED_AS, wanted);
    applyTheme();
  };
  return button("Light or dark", flip, { icon: "theme", style: "quiet" });
}

systemIsDark.addEventListener("change", applyTheme);
