// Turns the big screen's slides. A refresh keeps the turn.
{
  const SECONDS = 10;
  let turn = 0;

  function show() {
    const slides = [...document.querySelectorAll(".slide")];
    slides.forEach((slide, index) => (slide.hidden = index !== turn % slides.length));
    const number = slides.length > 1 ? `${(turn % slides.length) + 1} of ${slides.length}` : "";
    document.querySelector("[data-slide-number]").textContent = number;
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
