// Runs before the page is drawn, so that it never flashes in the wrong theme.
"use strict";
{
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (dark.matches ? "dark" : "light");
  root.classList.add("js");

  // The big screen is always dark, and a framed page may be denied its storage.
  if (!root.dataset.bsTheme) {
    // The admin site keeps its choice under the same key, and "auto" for none.
    const chosen = () => self === top && ["light", "dark"].find((theme) => theme === localStorage.theme);
    const apply = () => (root.dataset.bsTheme = chosen() || system());
    apply();
    dark.addEventListener("change", apply);
    document.addEventListener("click", (event) => {
      if (!event.target.closest("[data-switch-theme]")) return;
      const other = root.dataset.bsTheme === "dark" ? "light" : "dark";
      localStorage.theme = other === system() ? "" : other;
      apply();
    });
  }
}
