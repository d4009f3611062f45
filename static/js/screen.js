// Turns the big screen's slides. A refresh keeps the slide that is showing, and the turn.
"use strict";
{
  const SECONDS = 10;
  // The slide that was last reached in order, and whether the `data-often` one is standing in for it.
  let reached = { index: 0, key: undefined };
  let isBetween = false;

  const allSlides = () => [...document.querySelectorAll(".slide")];
  const oftenIn = (slides) => slides.find((slide) => "often" in slide.dataset);

  function reach(slides, index) {
    reached = { index, key: slides[index]?.dataset.key };
  }

  // Slides come and go, so one with a key is found by that. If it has gone, the first is the news.
  function findAgain(slides) {
    if (!reached.key) return reach(slides, reached.index % slides.length || 0);
    const index = slides.findIndex((slide) => slide.dataset.key === reached.key);
    reach(slides, Math.max(index, 0));
  }

  // A name that is cut short may be taken for another's. Only what is showing can be measured.
  function fitNames() {
    for (const name of document.querySelectorAll("[data-fit]")) {
      if (name.scrollWidth > name.clientWidth) name.classList.add("is-long");
    }
  }

  function show() {
    const slides = allSlides();
    const counter = document.querySelector("[data-slide-number]");
    if (!counter) return; // The page was cleared.
    findAgain(slides);
    const shown = (isBetween && oftenIn(slides)) || slides[reached.index];
    slides.forEach((slide) => (slide.hidden = slide !== shown));
    fitNames();
    const number = slides.indexOf(shown) + 1;
    const text = counter.dataset.slideNumber.replace("{number}", number).replace("{count}", slides.length);
    counter.textContent = slides.length > 1 ? text : "";
  }

  function next() {
    const slides = allSlides();
    const often = oftenIn(slides);
    const following = (reached.index + 1) % slides.length || 0;
    isBetween = Boolean(often) && !isBetween && ![slides[reached.index], slides[following]].includes(often);
    if (!isBetween) reach(slides, following);
    show();
  }

  show();
  setInterval(next, SECONDS * 1000);
  document.addEventListener("keydown", ({ key }) => key === "ArrowRight" && next());
  document.addEventListener("htmx:afterSwap", show);
  // What was measured before the font came was measured in another.
  document.fonts.addEventListener("loadingdone", () => {
    for (const name of document.querySelectorAll("[data-fit]")) name.classList.remove("is-long");
    fitNames();
  });
}
