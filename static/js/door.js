// Moves a link's secret from the address into the form, so that it is in no log and no history.
"use strict";
{
  function takeSecret() {
    const form = document.querySelector("[data-door]");
    const secret = location.hash.slice(1);
    if (!/^[\w-]{16,}$/.test(secret)) return;
    form.elements.code.value = secret;
    if (form.dataset.door === "at once") {
      history.replaceState(null, "", location.pathname);
      form.requestSubmit();
    } else {
      // Until the tap it stays in the address, so that "Open in browser" still works.
      form.querySelector("[data-typed]").hidden = true;
      form.addEventListener("submit", () => history.replaceState(null, "", location.pathname));
    }
  }

  addEventListener("DOMContentLoaded", takeSecret); // By then, htmx has the form.
  addEventListener("hashchange", takeSecret);
}
