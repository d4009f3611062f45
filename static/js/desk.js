// The desk: forms that open in place, and a name search that outlives the news.
"use strict";
{
  const SAID_SECONDS = 6;
  const byId = (id) => document.getElementById(id);
  const [sheet, body, said, search, trouble] = ["sheet", "sheet-body", "said", "desk-search", "trouble"].map(byId);
  const desk = sheet.closest("main");
  const here = location.pathname;

  // A form in place.

  const opensInPlace = (link, url) => url.pathname.startsWith(`${here}matches/`) || "inPlace" in link.dataset;

  desk.addEventListener("click", (event) => {
    const isEcho = event.detail > 1; // The second half of a double tap.
    if (event.target.closest(".sheet-close") || (isOutside(event) && !isEcho)) return sheet.close();
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const url = new URL(link.getAttribute("href"), location.href);
    const leavesSheet = sheet.contains(link) && url.pathname === here;
    if (!leavesSheet && !opensInPlace(link, url)) return;
    event.preventDefault();
    if (isEcho) return;
    if (leavesSheet) sheet.close();
    else htmx.ajax("GET", url.pathname + url.search, { source: body, target: body, swap: "innerHTML" });
  });

  function isOutside({ target, clientX, clientY }) {
    const { left, right, top, bottom } = sheet.getBoundingClientRect();
    return target === sheet && (clientX < left || clientX > right || clientY < top || clientY > bottom);
  }

  function openSheet() {
    if (!sheet.open) sheet.showModal();
    sheet.append(trouble); // A dialog covers everything else.
    body.querySelector("[autofocus]")?.focus({ preventScroll: true });
  }

  sheet.addEventListener("close", () => {
    if (sheet.open) return;
    document.body.append(trouble);
    // An answer that is still to come needs its form, and opens the sheet again if it is no success.
    if (!body.querySelector(".htmx-request")) body.replaceChildren();
  });

  // A save sends the browser back to the desk. It is here already, so only the news is fetched.
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (event.detail.xhr.getResponseHeader("HX-Redirect") !== here) return;
    event.preventDefault();
    if (sheet.contains(event.detail.elt)) sheet.close();
    desk.querySelectorAll(":scope > .alert").forEach((old) => (old.style.visibility = "hidden"));
    htmx.ajax("GET", here, { source: said, target: said, swap: "innerHTML" });
    document.dispatchEvent(new Event("news"));
  });

  let fading;
  function fadeSaid() {
    clearTimeout(fading);
    const seconds = said.querySelector(".alert:not(.alert-success)") ? SAID_SECONDS * 3 : SAID_SECONDS;
    fading = setTimeout(() => said.replaceChildren(), seconds * 1000);
  }

  // Nothing moves under a finger that is down. The news waits.
  let isPressed = false;
  desk.addEventListener("pointerdown", ({ target, button }) => (isPressed = !button && Boolean(target.closest("#live"))));
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (isPressed = false));
  desk.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (isPressed && detail.requestConfig.elt.id === "live") detail.shouldSwap = false;
  });

  // The search.

  const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ø", "o").trim();

  function filter() {
    const wanted = bare(search.value);
    const list = desk.querySelector(".found");
    const ids = new Set();
    for (const entrant of list.querySelectorAll("[data-id]")) {
      entrant.hidden = !wanted || !bare(entrant.dataset.name).includes(wanted);
      if (!entrant.hidden) ids.add(entrant.dataset.id);
    }
    desk.classList.toggle("is-searching", Boolean(wanted));
    list.hidden = !wanted;
    list.querySelector(".nobody").hidden = ids.size > 0;
    for (const match of desk.querySelectorAll("#desk-matches [data-players]")) {
      match.hidden = Boolean(wanted) && !match.dataset.players.split(" ").some((id) => ids.has(id));
    }
    for (const part of desk.querySelectorAll("[data-entrant]")) part.classList.toggle("is-found", ids.has(part.dataset.entrant));
  }

  function showInDrawing() {
    const drawing = byId("desk-drawing");
    const isBeside = getComputedStyle(drawing).overflowY === "auto";
    const next = drawing.querySelector(":is(.open, .pending) .is-found") ?? drawing.querySelector(".is-found");
    if (isBeside) next?.scrollIntoView({ block: "center", inline: "center" });
  }

  search.addEventListener("input", () => {
    filter();
    byId("desk-matches").scrollTop = 0;
    showInDrawing();
  });
  filter();

  // On the desk, so that the list has its length before the page puts back how far it was scrolled.
  desk.addEventListener("htmx:afterSwap", ({ target }) => {
    if (body.contains(target)) openSheet();
    else if (target === said) fadeSaid();
    else filter();
  });
}
