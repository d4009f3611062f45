// Small behaviours that a template asks for with a data- attribute.
"use strict";
{
  const words = document.currentScript.dataset;
  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element) act(element, event);
    });

  // The second half of a double tap may land on whatever the first half brought up.
  const SAME_SPOT_PX = 24;
  let lastTap = {};

  const tapOf = ({ target, clientY }) => ({
    sends: target.closest("button, input")?.type === "submit" && !target.closest("[data-repeats]"),
    name: target.closest("[data-keep-order] [data-name]")?.dataset.name,
    top: clientY,
  });
  // A browser also calls it a double tap when two names of a list are ticked quickly.
  const isNextName = ({ name, top }) =>
    name && lastTap.name && name !== lastTap.name && Math.abs(top - lastTap.top) > SAME_SPOT_PX;

  function ignoreEcho(event) {
    const tap = tapOf(event);
    if (event.detail > 1 && (tap.sends || lastTap.sends) && !isNextName(tap)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      lastTap = tap;
    }
  }
  document.addEventListener("click", ignoreEcho, { capture: true });

  // A button that answers a warning waits, so that a tap meant for something else cannot press it.
  const WAIT_MS = 1000;
  const hasWaited = new WeakSet();
  function holdNewButtons() {
    for (const button of document.querySelectorAll("[data-waits]:enabled")) {
      if (hasWaited.has(button)) continue;
      hasWaited.add(button);
      button.disabled = true;
      setTimeout(() => (button.disabled = false), WAIT_MS);
    }
  }
  holdNewButtons();
  document.addEventListener("htmx:afterSwap", holdNewButtons);

  // Back would show the form as it was sent, with a token that is spent.
  let wasSent = false;
  on("submit", "form[method=post]", () => (wasSent = true));
  addEventListener("pageshow", ({ persisted }) => persisted && wasSent && location.reload());

  on("click", "[data-go-back]", () => history.back());
  on("click", "[data-print]", () => print());
  on("click", "[data-ask]", (button, event) => confirm(button.dataset.ask) || event.preventDefault());

  on("click", "[data-copy]", (button) => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard is missing on a venue's plain HTTP.
    if (document.execCommand("copy")) button.textContent = words.copied;
  });

  on("click", "[data-fills]", (button) => {
    const input = document.getElementById(button.dataset.fills);
    input.value = button.value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });

  const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ø", "o").trim();
  function filterBy(input) {
    for (const item of document.getElementById(input.dataset.filter).querySelectorAll("[data-name]")) {
      item.hidden = !bare(item.dataset.name).includes(bare(input.value));
    }
  }
  on("input", "[data-filter]", filterBy);
  on("keydown", "[data-filter]", (input, event) => event.key === "Enter" && event.preventDefault());

  // A search on the server adds to its list. Whoever is chosen stays, and the others make room.
  const isChosen = (item) => item.querySelector(":checked, [aria-pressed=true], .htmx-request");
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap || !detail.requestConfig.elt.matches("[data-filter]")) return;
    for (const item of [...detail.target.children]) if (!isChosen(item)) item.remove();
  });
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (!detail.requestConfig.elt.matches("[data-filter]")) return;
    const firstOf = new Map();
    for (const item of [...detail.target.children]) {
      const first = firstOf.get(item.dataset.name);
      if (!first) {
        firstOf.set(item.dataset.name, item);
      } else {
        first.hidden = false;
        item.remove();
      }
    }
  });

  on("change", "[data-submit-on-change]", (form, { target }) => {
    const waiting = "inPairs" in target.dataset && form.querySelectorAll("[data-in-pairs]:checked").length < 2;
    if (!waiting) form.requestSubmit();
  });

  // A swap keeps the reader's place: what is scrolled, unfolded and focused. htmx does this for ids alone.
  let restore = [];
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const again = (element) => document.getElementById(element.id) ?? element;
    restore = [];
    for (const box of detail.target.querySelectorAll("[data-keep-scroll]")) {
      const { scrollLeft, scrollTop } = box;
      restore.push(() => again(box).scrollTo(scrollLeft, scrollTop));
    }
    for (const fold of detail.target.querySelectorAll("details[id]")) {
      restore.push(() => (again(fold).open = fold.open || (detail.requestConfig.verb === "post" && again(fold).open)));
    }
    // A list that is being tapped keeps its order and its filter. New names go last.
    for (const list of detail.target.querySelectorAll("[data-keep-order]")) {
      const turns = new Map([...list.children].map((item, turn) => [item.dataset.name, turn]));
      const turnOf = (item) => turns.get(item.dataset.name) ?? turns.size;
      restore.push(() => {
        const focused = document.activeElement;
        again(list).append(...[...again(list).children].sort((one, other) => turnOf(one) - turnOf(other)));
        document.querySelectorAll(`[data-filter="${list.id}"]`).forEach(filterBy);
        focused.focus({ preventScroll: true });
      });
    }
    const link = detail.target.querySelector("a:focus")?.getAttribute("href");
    if (link) restore.push(() => document.querySelector(`main a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true }));
  });
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    restore.splice(0).forEach((step) => step());
    if (detail.requestConfig.verb !== "post") return;
    // The answer to a form may be far from its button.
    detail.elt.querySelector(".alert-danger, .is-invalid, [data-show]")?.scrollIntoView({ block: "center" });
  });
}
