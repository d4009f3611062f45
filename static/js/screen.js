// Turns the big screen's slides. A refresh keeps the turn.
"use strict";
{
  const SECONDS = 10;
  let turn = 0;

  function show() {
    const slides = [...document.querySelectorAll(".slide")];
    const counter = document.querySelector("[data-slide-number]");
    if (!counter) return; // The page was cleared.
    const shown = turn % slides.length;
    slides.forEach((slide, index) => (slide.hidden = index !== shown));
    const text = counter.dataset.slideNumber.replace("{number}", shown + 1).replace("{count}", slides.length);
    counter.textContent = slides.length > 1 ? text : "";
  }

  function next() {
    turn += 1;
    show();
  }

  show();
  setInterval(next, SECONDS * 1000);
  document.addEventListener("keydown", ({ key }) => key === "ArrowRight" && next());
  document.addEventListener("htmx:afterSwap", show);
}
