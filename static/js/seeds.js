// Moving a seed at once: by its handle, its number or its arrow. Without this, the server moves it.
"use strict";
{
  const rows = () => [...document.getElementById("seeds").children];

  // Lines that were typed since the preview stay where they are.
  function rewriteLines(form, order) {
    const lines = form.elements.entrants.value.split("\n");
    const waiting = order.filter((name) => lines.includes(name));
    const listed = new Set(waiting);
    form.elements.entrants.value = lines.map((line) => (listed.delete(line) ? waiting.shift() : line)).join("\n");
    form.elements.shown_list.value = order.join("\n");
  }

  function afterMove(row) {
    rows().forEach((each, index) => {
      each.querySelector("[name=seed]").value = index + 1;
      each.querySelector("[name=up]").value = index;
    });
    rewriteLines(row.closest("form"), rows().map((each) => each.dataset.name));
    const said = document.getElementById("moved");
    said.textContent = `${rows().indexOf(row) + 1}. ${row.dataset.name}`;
    row.dispatchEvent(new Event("reseeded", { bubbles: true }));
  }

  // The others move round the row, so that it keeps the focus.
  function move(row, seed) {
    const others = rows().filter((each) => each !== row);
    const ahead = Math.max(seed - 1, 0);
    row.before(...others.slice(0, ahead));
    row.after(...others.slice(ahead));
    afterMove(row);
  }

  function moveAsTyped(input) {
    const row = input.closest("li");
    move(row, input.value === "" ? rows().indexOf(row) + 1 : Math.round(input.value));
  }

  document.addEventListener("change", ({ target }) => target.matches("#seeds input") && moveAsTyped(target));

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("#seeds input")) return;
    event.preventDefault();
    moveAsTyped(event.target);
    event.target.scrollIntoView({ block: "nearest" });
  });

  document.addEventListener("click", (event) => {
    const arrow = event.target.closest("#seeds [name=up]");
    if (!arrow) return;
    event.preventDefault();
    move(arrow.closest("li"), Number(arrow.value));
    arrow.scrollIntoView({ block: "nearest" });
  });

  function makeDraggable() {
    const list = document.getElementById("seeds");
    if (!list || Sortable.get(list)) return;
    Sortable.create(list, { handle: ".handle", forceFallback: true, fallbackOnBody: true, onEnd: ({ item }) => afterMove(item) });
  }
  makeDraggable();
  document.addEventListener("htmx:afterSwap", makeDraggable);
}
