// Showing news without disturbing the reader, and saying so when a request goes wrong.
"use strict";
{
  const SLOW_SECONDS = 4;
  const SAID_SECONDS = { success: 10, other: 30 };
  const IDLE_SECONDS = 5;
  const trouble = document.getElementById("trouble");
  const texts = trouble.dataset;
  const isLive = (element) => "live" in element.dataset;

  // Each element's request has its own message, so that one's success never hides another's failure.
  const messages = new Map();
  let aboutNews = "";
  let lastHeard = new Date();

  function show() {
    const text = [...messages.values()].at(-1) ?? aboutNews;
    if (trouble.textContent !== text) trouble.textContent = text;
  }

  // A refresh replaces a button with another of the same id, which is still the same sender.
  const current = (sender) => (sender.id && document.getElementById(sender.id)) || sender;

  function say(sender, text) {
    for (const other of messages.keys()) if (current(other) === current(sender)) messages.delete(other);
    if (text) messages.set(sender, text);
    show();
  }

  trouble.addEventListener("click", () => {
    messages.clear();
    aboutNews = "";
    show();
  });

  // Requests that the reader made.

  function explanation(xhr) {
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    return page.querySelector("[data-message]")?.textContent ?? texts.unanswered;
  }

  const underWay = new Set();

  function watchRequest(sender, request) {
    const { xhr } = request;
    underWay.add(request);
    xhr.addEventListener("loadend", () => underWay.delete(request));
    const slow = setTimeout(() => say(sender, texts.waiting), SLOW_SECONDS * 1000);
    xhr.addEventListener("loadend", () => clearTimeout(slow));
    xhr.addEventListener("abort", () => say(sender, ""));
    xhr.addEventListener("error", () => say(sender, texts.lost));
    xhr.addEventListener("timeout", () => say(sender, texts.unanswered));
    xhr.addEventListener("load", () => {
      if (request.failed) return say(sender, explanation(xhr));
      // What has left the page cannot be tried again.
      for (const other of messages.keys()) if (!current(other).isConnected) messages.delete(other);
      say(sender, "");
    });
  }

  // Without a signal, a link or a plain form would trade the page for the browser's error. On a page
  // that names an address to try, it goes only once that has answered.
  function onceReached(event, sender, go) {
    const { reachable } = document.documentElement.dataset;
    if (!reachable || event.defaultPrevented) return;
    event.preventDefault();
    const xhr = new XMLHttpRequest();
    watchRequest(sender, { xhr, target: sender });
    xhr.addEventListener("load", go);
    xhr.open("HEAD", `${reachable}?${Date.now()}`);
    xhr.timeout = htmx.config.timeout;
    xhr.send();
  }

  // These listen on the window, which hears last, so that a script that has taken the tap keeps it.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || link?.target;
    if (link?.origin !== location.origin || link.hash || opensElsewhere) return;
    onceReached(event, link, () => location.assign(link.href));
  });

  let isReached = false;
  addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (isReached) return;
    onceReached(event, form, () => {
      isReached = true;
      form.requestSubmit(submitter);
      isReached = false;
    });
  });

  // "Already saved" goes where a form shows its outcome. A form of buttons has no such place.
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Retarget") !== "#outcome" || document.getElementById("outcome")) return;
    const outcome = Object.assign(document.createElement("div"), { id: "outcome" });
    outcome.dataset.said = "";
    document.querySelector("main").prepend(outcome);
  });

  // What the server said of an earlier tap. A live page stays open all night, and that would too.

  let touchedAt = 0;
  let isPressed = false;
  document.addEventListener("pointerdown", ({ button }) => ([touchedAt, isPressed] = [Date.now(), !button]));
  for (const type of ["pointerup", "pointercancel", "change"]) document.addEventListener(type, () => (isPressed = false));

  const firstSeen = new WeakMap([...document.querySelectorAll("[data-said]")].map((said) => [said, Date.now()]));

  function clearOldMessages() {
    // The page moves up, so not while it is being tapped.
    if (document.hidden || Date.now() - touchedAt < IDLE_SECONDS * 1000) return;
    for (const said of document.querySelectorAll("[data-said]")) {
      if (!firstSeen.has(said)) firstSeen.set(said, Date.now());
      const seconds = said.matches(".alert-success") ? SAID_SECONDS.success : SAID_SECONDS.other;
      if (Date.now() - firstSeen.get(said) >= seconds * 1000) said.remove();
    }
  }

  // Refreshes, which live.js asks for.

  const heldRefreshes = new WeakSet();
  const overtakenRefreshes = new WeakSet();

  function hear() {
    clearOldMessages();
    lastHeard = new Date();
  }
  document.addEventListener("heartbeat", hear);

  function watchRefresh(part, { xhr }) {
    const overtake = () => overtakenRefreshes.add(xhr);
    part.addEventListener("htmx:afterSwap", overtake);
    xhr.addEventListener("loadend", () => {
      part.removeEventListener("htmx:afterSwap", overtake);
      const { status } = xhr;
      if (status === 404) clearPage(part);
      if ([200, 304, 404].includes(status)) {
        hear();
        aboutNews = heldRefreshes.has(xhr) ? texts.paused : "";
      } else {
        const time = lastHeard.toLocaleTimeString(document.documentElement.lang, { hour: "2-digit", minute: "2-digit" });
        aboutNews = texts.outOfDate.replace("{time}", time);
      }
      show();
    });
  }

  // Leaves nothing of what went private or was deleted. The emptied part goes on polling.
  function clearPage(part) {
    if (part.id === "gone") return;
    const heading = Object.assign(document.createElement("h1"), { textContent: texts.goneTitle });
    const reason = Object.assign(document.createElement("p"), { textContent: texts.goneReason });
    part.id = "gone";
    part.dataset.live = "";
    part.setAttribute("role", "main");
    part.replaceChildren(heading, reason);
    document.body.replaceChildren(part, trouble);
    document.title = texts.goneTitle;
    document.querySelectorAll("meta[name=description], meta[property]").forEach((meta) => meta.remove());
  }

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    const watch = isLive(detail.elt) ? watchRefresh : watchRequest;
    watch(detail.elt, detail);
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const part = detail.requestConfig.elt;
    // A form's answer must not stand under an earlier "Saved".
    if (detail.xhr.status === 422) document.querySelectorAll("[data-said].alert-success").forEach((said) => said.remove());
    if (!detail.shouldSwap || !isLive(part)) return;
    if (part.id === "gone") {
      detail.shouldSwap = false;
      location.reload();
    } else if ([...underWay].some(({ elt, target }) => part.contains(elt) || part.contains(target))) {
      detail.shouldSwap = false; // That request's answer needs its place.
    } else if (overtakenRefreshes.has(detail.xhr)) {
      detail.shouldSwap = false; // It may be from before the tap that has been answered since.
    } else if (hasOpenList(part) || hasSelectedText(part)) {
      detail.shouldSwap = false;
      heldRefreshes.add(detail.xhr);
    } else if (isPressed && Date.now() - touchedAt < 1000) {
      detail.shouldSwap = false; // A tap on a button that is replaced meanwhile is lost.
    } else {
      carryChoices(part);
    }
  });

  // What a swap would lose and nothing can put back. The swap waits for a later refresh.

  const OPENING_KEYS = [" ", "Enter", "F4", "ArrowDown", "ArrowUp"];
  let openList = null;
  document.addEventListener("pointerdown", ({ target }) => (openList = target.closest("select")));
  document.addEventListener("keydown", ({ target, key }) => {
    openList = OPENING_KEYS.includes(key) ? target.closest("select") : null;
  });
  document.addEventListener("change", () => (openList = null));

  function hasOpenList(part) {
    return openList === document.activeElement && part.contains(openList);
  }

  function hasSelectedText(part) {
    const selection = getSelection();
    return !selection.isCollapsed && selection.containsNode(part, true);
  }

  // What is put back after the swap: choices that are not yet sent, and the focus.

  const controlsIn = (part) => [...part.querySelectorAll("input, select, textarea")];
  const isTick = (control) => ["checkbox", "radio"].includes(control.type);

  function identity(control) {
    const value = isTick(control) ? control.value : "";
    return [control.id || control.form?.getAttribute("action"), control.name, value].join(" ");
  }

  function isChanged(control) {
    if (isTick(control)) return control.checked !== control.defaultChecked;
    if (!control.options) return control.value !== control.defaultValue;
    const drawn = control.querySelector("option[selected]") ?? control.options[0];
    return control.selectedOptions[0] !== drawn;
  }

  // Gives whether the choice is still on offer.
  function copyChoice(old, fresh) {
    if (!fresh) return false;
    if (fresh.options && ![...fresh.options].some((option) => option.value === old.value)) return false;
    if (isTick(old)) fresh.checked = old.checked;
    else fresh.value = old.value;
    return true;
  }

  function carryChoices(part) {
    const changed = controlsIn(part).filter(isChanged);
    const focused = controlsIn(part).find((control) => control === document.activeElement);
    // htmx swaps at once, so this runs just after it, when folds have been opened again.
    queueMicrotask(() => {
      const controls = controlsIn(document.getElementById(part.id));
      const again = (old) => controls.find((control) => identity(control) === identity(old));
      for (const old of changed) {
        if (!copyChoice(old, again(old))) say(part, texts.choiceGone);
      }
      if (focused) again(focused)?.focus({ preventScroll: true });
    });
  }
}
