// Entering a result by tapping names. The taps only fill in the form's place-ID inputs.
{
  const DRAFT = `draft:${location.pathname}`;
  const DRAFT_HOURS = 6;

  // `taps` is in the order tapped. A tap that is `tied` shares the place of the one before it.
  function placesFrom(taps, untapped, way) {
    if (way === "winner-only") {
      const ids = taps.length ? [...taps.map((tap) => tap.id), ...untapped] : [];
      return new Map(ids.map((id, index) => [id, index ? 2 : 1]));
    }
    const groups = [];
    for (const { id, tied } of taps) {
      if (tied && groups.length) groups.at(-1).push(id);
      else groups.push([id]);
    }
    const lastIsKnown = untapped.length === 1 && taps.length > 0;
    if (lastIsKnown) groups.push(untapped);
    let place = 1;
    if (way === "out-first") {
      groups.reverse();
      place += lastIsKnown ? 0 : untapped.length;
    }
    const places = new Map();
    for (const group of groups) {
      group.forEach((id) => places.set(id, place));
      place += group.length;
    }
    return places;
  }

  function tapsFrom(rows) {
    const place = (row) => Number(row.querySelector("input").value);
    const placed = rows.filter(place).sort((one, other) => place(one) - place(other));
    return placed.map((row, index) => ({ id: row.dataset.player, tied: index > 0 && place(row) === place(placed[index - 1]) }));
  }

  function newToken() {
    return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  function attach(form) {
    const fields = form.elements;
    const rows = [...form.querySelectorAll("[data-player]")];
    const absences = [...form.querySelectorAll("[name=off]")];
    const preview = form.querySelector("#preview");
    const absent = () => absences.filter((box) => box.checked).map((box) => box.value);
    let taps = tapsFrom(rows);
    // An order that the server drew stands until a name is tapped, which starts a new one.
    let isDrawn = taps.length > 0;
    // An answer is shown only if it is for a whole order, and nothing has been tapped since.
    let [isWhole, isAnswerWanted] = [false, false];
    if (taps.length > 2 && !taps[1].tied && taps.slice(2).every((tap) => tap.tied)) fields.way.value = "winner-only";
    const way = () => (isDrawn ? "winner-first" : fields.way.value);

    function draw() {
      const off = absent();
      taps = taps.filter((tap) => !off.includes(tap.id));
      const tapOf = new Map(taps.map((tap) => [tap.id, tap]));
      const seated = rows.filter((row) => "seated" in row.dataset).map((row) => row.dataset.player);
      const untapped = seated.filter((id) => !tapOf.has(id) && !off.includes(id));
      const places = placesFrom(taps, untapped, way());
      for (const row of rows) {
        const id = row.dataset.player;
        const tie = row.querySelector(".aside");
        if ("seated" in row.dataset) row.hidden = off.includes(id);
        row.querySelector("input").value = row.querySelector(".mark").textContent = places.get(id) ?? "";
        row.querySelector(".tap").ariaPressed = places.has(id);
        row.querySelector("[data-points]").textContent = "";
        tie.hidden = !places.has(id) || id === taps[0].id || fields.way.value === "winner-only";
        tie.ariaPressed = Boolean(tapOf.get(id)?.tied);
      }
      preview.replaceChildren();
      isWhole = taps.length > 0 && untapped.every((id) => places.has(id));
      isAnswerWanted = false;
      if (isWhole) htmx.trigger(preview, "placed");
    }

    function change() {
      const typed = ["way", "played_at", "token"].map((name) => [name, fields[name].value]);
      localStorage[DRAFT] = JSON.stringify({ taps, isDrawn, off: absent(), typed: Object.fromEntries(typed), version: fields.version.value, at: Date.now() });
      draw();
    }

    form.addEventListener("click", ({ target }) => {
      const id = target.closest("[data-player]")?.dataset.player;
      if (isDrawn && target.closest("[data-seated] .tap, [data-start-again]")) [taps, isDrawn] = [[], false];
      const tap = taps.find((tap) => tap.id === id);
      if (target.closest("[data-discard]")) {
        localStorage.removeItem(DRAFT);
        return location.reload();
      } else if (target.closest("[data-start-again]")) {
        taps = [];
        fields.token.value = newToken();
      } else if (target.closest(".aside")) {
        if (tap) tap.tied = !tap.tied;
        else taps.push({ id, tied: true });
      } else if (!target.closest(".tap")) {
        return;
      } else if (fields.way.value === "winner-only" && target.closest("[data-seated]")) {
        taps = [{ id }, ...taps.filter((other) => other !== tap)];
      } else {
        taps = tap ? taps.filter((other) => other !== tap) : [...taps, { id }];
      }
      change();
    });
    form.addEventListener("change", ({ target }) => target.name && change());

    preview.addEventListener("htmx:beforeSend", () => (isAnswerWanted = isWhole));
    preview.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= isAnswerWanted));
    preview.addEventListener("htmx:afterSwap", () => {
      for (const paid of preview.querySelectorAll("[data-paid]")) {
        const points = form.querySelector(`[data-player="${paid.dataset.paid}"] [data-points]`);
        const { textContent, className } = paid.querySelector("b");
        Object.assign(points, { textContent, className });
      }
    });
    form.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
      // A redirect to anywhere else is to sign in, and the draft is needed after that.
      if (detail.xhr.getResponseHeader("HX-Redirect") === form.dataset.result) localStorage.removeItem(DRAFT);
    });

    // What a reload or a dead battery interrupted. A result that has changed since starts afresh.
    const draft = JSON.parse(localStorage[DRAFT] ?? "null");
    const isRecent = draft && Date.now() - draft.at < DRAFT_HOURS * 3600 * 1000;
    if (isRecent && (!isDrawn || draft.version === fields.version.value)) {
      isDrawn = draft.isDrawn;
      form.querySelector("[data-draft]").hidden = false;
      taps = draft.taps.filter((tap) => rows.some((row) => row.dataset.player === tap.id));
      absences.forEach((box) => (box.checked = draft.off.includes(box.value)));
      Object.entries(draft.typed).forEach(([name, value]) => (fields[name].value = value));
    }
    draw();
  }

  htmx.onLoad((loaded) => {
    const form = loaded.matches("[data-result]") ? loaded : loaded.querySelector("[data-result]");
    if (form) attach(form);
  });
}
