// Following one player through a drawn bracket, zooming it, and keeping the reader's place in it.
"use strict";
{
  const byId = (id) => document.getElementById(id);
  const chosenOption = () => byId("follow")?.selectedOptions[0];
  let followed = "";
  let zoom = 1;

  // By name, so that next week's bracket finds the same player. A framed page may have no storage.
  function remember(name) {
    try {
      localStorage.setItem("followed", name);
    } catch {
      // Then it lasts as long as the page.
    }
  }

  function remembered() {
    try {
      return localStorage.getItem("followed");
    } catch {
      return null;
    }
  }

  function mark(name, elements) {
    document.querySelectorAll(`.${name}`).forEach((element) => element.classList.remove(name));
    for (const element of elements) element?.classList.add(name);
  }

  function light() {
    // :target does not outlive a swap.
    mark("is-target", location.hash.startsWith("#match-") ? [byId(location.hash.slice(1))] : []);
    const picker = byId("follow");
    if (!picker) return;
    picker.value = followed;
    if (picker.selectedIndex < 0) picker.value = followed = "";
    mark("lit", document.querySelectorAll(`[data-entrant="${followed}"], [data-players~="${followed}"]`));
    const { next = "", station = "" } = chosenOption().dataset;
    byId("followed-next").textContent = next;
    byId("followed-station").textContent = station;
  }

  function follow(entrant) {
    followed = entrant;
    light();
    remember(followed && chosenOption().textContent);
  }

  // The reader's place.

  function middleOf(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  function isInView(element) {
    const { x, y } = middleOf(element);
    return x > 0 && x < innerWidth && y > 0 && y < innerHeight;
  }

  // Not scrollIntoView, which would also scroll a page that embeds this one.
  function move(element, { x, y }) {
    const now = middleOf(element);
    element.closest("[data-keep-scroll]")?.scrollBy({ left: now.x - x, behavior: "instant" });
    scrollBy({ top: now.y - y, behavior: "instant" });
  }

  const centre = () => ({ x: innerWidth / 2, y: innerHeight / 2 });
  const followedMatch = () => byId(chosenOption()?.dataset.match);

  function watchedMatch() {
    const marked = [document.querySelector(".is-target"), followedMatch()].find((match) => match && isInView(match));
    if (marked) return marked;
    const distance = (match) => Math.hypot(middleOf(match).x - centre().x, middleOf(match).y - centre().y);
    const inView = [...document.querySelectorAll("#live [id^=match-]")].filter(isInView);
    return inView.sort((one, other) => distance(one) - distance(other))[0];
  }

  // Gives a function that puts the watched match back where it now is.
  function holdPlace() {
    const match = watchedMatch();
    const place = match && middleOf(match);
    return () => match && byId(match.id) && move(byId(match.id), place);
  }

  function openOnCurrentRound() {
    const current = byId(byId("live").dataset.current);
    const first = followedMatch() ?? (current?.matches(".match") ? current : null);
    for (const canvas of document.querySelectorAll(".canvas")) {
      const match = canvas.contains(first) ? first : canvas.querySelector(".match.open");
      if (match && middleOf(match).x > innerWidth - 100) move(match, { x: centre().x, y: middleOf(match).y });
    }
    const isPhone = matchMedia("(max-width: 50rem)").matches;
    if (first && isPhone && scrollY === 0 && !isInView(first)) move(first, centre());
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id !== "follow") return;
    follow(target.value);
    if (followedMatch()) move(followedMatch(), centre());
  });

  document.addEventListener("click", ({ target }) => {
    if (!byId("follow")) return;
    const entrant = target.closest(".slot, tr[data-entrant]")?.dataset.entrant;
    const step = target.closest("[data-zoom]")?.dataset.zoom;
    if (!entrant && !step) return;
    const putBack = holdPlace();
    if (entrant) follow(entrant === followed ? "" : entrant);
    if (step) {
      zoom = Math.min(Math.max(zoom * step, 0.15), 2);
      document.documentElement.style.setProperty("--zoom", zoom);
    }
    putBack();
  });

  addEventListener("hashchange", () => {
    light();
    const match = document.querySelector(".is-target");
    if (match && byId("follow")) move(match, centre());
  });

  let putBack = null;
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const isWatching = byId("follow") || (byId("find") && scrollY > 0);
    if (detail.shouldSwap) putBack = isWatching ? holdPlace() : null;
  });

  document.addEventListener("htmx:afterSwap", () => {
    light();
    byId("find")?.dispatchEvent(new Event("input", { bubbles: true }));
    // After page.js has put back what was scrolled and unfolded.
    if (putBack) queueMicrotask(putBack);
    putBack = null;
  });

  const name = remembered();
  followed = [...(byId("follow")?.options ?? [])].find((option) => option.textContent === name)?.value ?? "";
  light();
  if (byId("follow") && !location.hash) openOnCurrentRound();
}
