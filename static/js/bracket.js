// Following one player through a drawn bracket, and zooming it.
"use strict";
{
  let followed = "";
  let zoom = 1;

  function light() {
    const picker = document.getElementById("follow");
    if (!picker) return;
    picker.value = followed;
    if (picker.selectedIndex < 0) picker.value = followed = "";
    document.querySelectorAll(".lit").forEach((part) => part.classList.remove("lit"));
    document.querySelectorAll(`[data-entrant="${followed}"]`).forEach((part) => part.classList.add("lit"));
    document.getElementById("whereabouts").textContent = picker.selectedOptions[0].dataset.next ?? "";
  }

  function showLatestMatch() {
    const number = (match) => Number(match.id.replace("match-", ""));
    const matches = [...document.querySelectorAll(".slot.lit")].map((slot) => slot.closest(".match"));
    matches.sort((one, other) => number(other) - number(one));
    matches[0]?.scrollIntoView({ block: "center", inline: "center" });
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id !== "follow") return;
    followed = target.value;
    light();
    showLatestMatch();
  });

  document.addEventListener("click", ({ target }) => {
    const slot = target.closest(".slot");
    if (slot) {
      followed = slot.dataset.entrant === followed ? "" : slot.dataset.entrant;
      light();
    }
    const button = target.closest("[data-zoom]");
    if (button) {
      zoom = Math.min(Math.max(zoom * button.dataset.zoom, 0.15), 2);
      document.documentElement.style.setProperty("--zoom", zoom);
    }
  });

  document.addEventListener("htmx:afterSwap", light);
}
