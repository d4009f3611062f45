// Entering a result by tapping names. The taps only fill in the form's place-ID inputs.
"use strict";
{
  const DRAFT = `draft:${location.pathname}`;
  const DRAFT_HOURS = 6;
  const NO_TOKEN = "00000000-0000-0000-0000-000000000000";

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

  function storedDraft() {
    const draft = JSON.parse(localStorage[DRAFT] ?? "null");
    return draft && Date.now() - draft.at < DRAFT_HOURS * 3600 * 1000 ? draft : null;
  }

  // Shows the server's receipt in `box`, if the form with this token was saved.
  async function showReceipt(box, token) {
    const uuid = token.replace(/^(\w{8})(\w{4})(\w{4})(\w{4})/, "$1-$2-$3-$4-");
    const url = box.dataset.receipt.replace(NO_TOKEN, uuid);
    // connection.js reports a failure.
    await htmx.ajax("GET", url, { source: box, target: box, swap: "innerHTML" }).catch(() => {});
    return box.childElementCount > 0;
  }

  // `replaced` is the state of the form that the server has drawn again. Gives this one's.
  function attach(form, replaced) {
    const fields = form.elements;
    const rows = () => [...form.querySelectorAll("[data-player]")]; // A search changes them.
    const seated = rows().filter((row) => "seated" in row.dataset).map((row) => row.dataset.player);
    const seats = [...seated].sort().join();
    const absences = [...form.querySelectorAll("[name=off]")];
    const preview = form.querySelector("#preview");
    const isListed = (id) => rows().some((row) => row.dataset.player === id);
    const absent = () => absences.filter((box) => box.checked).map((box) => box.value);
    let taps = tapsFrom(rows());
    // An order that the server drew stands until a name is tapped, which starts a new one.
    let isDrawn = taps.length > 0;
    // An answer is shown only if it is for a whole order, and nothing has been tapped since.
    let [isWhole, isAnswerWanted] = [false, false];
    // 1, 2, 2, 2 was probably entered as a winner only. A second name's tap shows that this one is not.
    let isWayGuessed = taps.length > 2 && !taps[1].tied && taps.slice(2).every((tap) => tap.tied);
    if (isWayGuessed) fields.way.value = "winner-only";
    const way = () => (isDrawn ? "winner-first" : fields.way.value);

    function draw() {
      const off = absent();
      taps = taps.filter((tap) => !off.includes(tap.id));
      const tapOf = new Map(taps.map((tap) => [tap.id, tap]));
      const untapped = seated.filter((id) => !tapOf.has(id) && !off.includes(id));
      const places = placesFrom(taps, untapped, way());
      for (const row of rows()) {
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

    function state() {
      const names = ["way", "played_at", "round", "token"].filter((name) => fields[name]);
      const typed = Object.fromEntries(names.map((name) => [name, fields[name].value]));
      const version = fields.version.value;
      return structuredClone({ taps, isDrawn, isWayGuessed, off: absent(), typed, version, seats });
    }

    function restore(earlier) {
      ({ isDrawn, isWayGuessed } = earlier);
      taps = earlier.taps.filter((tap) => isListed(tap.id));
      absences.forEach((box) => (box.checked = earlier.off.includes(box.value)));
      Object.entries(earlier.typed).forEach(([name, value]) => (fields[name].value = value));
      // Nothing that counts may be out of sight.
      const hasGuests = taps.some((tap) => !seated.includes(tap.id));
      if (seated.length && (hasGuests || earlier.off.length || earlier.typed.round)) form.querySelector("#changes").open = true;
    }

    function change() {
      localStorage[DRAFT] = JSON.stringify({ ...state(), at: Date.now() });
      draw();
    }

    // A draft's taps may be on names that a search had found.
    async function fetchRows(ids) {
      const query = new URLSearchParams(ids.map((id) => ["player", id]));
      const list = form.querySelector("#others");
      const select = ids.map((id) => `[data-player="${id}"]`).join();
      await htmx.ajax("GET", `${location.pathname}?${query}`, { source: list, target: list, select, swap: "afterbegin" });
    }

    // What a reload or a dead battery interrupted. It may have been saved, with the answer lost.
    async function resume(draft) {
      const fresh = state();
      const fits = draft.version === fresh.version && draft.seats === seats;
      const note = form.querySelector(fits ? "[data-draft]" : "[data-dropped]");
      if (fits) {
        const unlisted = draft.taps.map((tap) => tap.id).filter((id) => !isListed(id));
        // connection.js reports a failure.
        if (unlisted.length) await fetchRows(unlisted).catch(() => {});
        restore(draft);
        if (unlisted.length) draw();
      } else {
        localStorage.removeItem(DRAFT);
      }
      const receipt = form.querySelector("[data-receipt]");
      const isSaved = await showReceipt(receipt, draft.typed.token);
      note.hidden = isSaved;
      // A reload keeps the scroll, which would leave the reason for the missing taps out of sight.
      if (isSaved || !fits) (isSaved ? receipt : note).scrollIntoView({ block: "center" });
      if (isSaved && fits) {
        localStorage.removeItem(DRAFT);
        restore(fresh);
        draw();
      }
    }

    form.addEventListener("click", ({ target }) => {
      const id = target.closest("[data-player]")?.dataset.player;
      if (isDrawn && target.closest("[data-seated] .tap, [data-start-again]")) [taps, isDrawn] = [[], false];
      const tap = taps.find((tap) => tap.id === id);
      const isSecondName = target.closest("[data-seated] .tap") && taps.length > 0 && !tap;
      if (isWayGuessed && isSecondName) fields.way.value = "winner-first";
      if (isSecondName || target.name === "way") isWayGuessed = false;
      if (target.closest("[data-keep-theirs]")) {
        return localStorage.removeItem(DRAFT);
      } else if (target.closest("[data-discard]")) {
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
    form.addEventListener("change", ({ target }) => {
      // A chosen round would overrule the time that was just typed.
      if (target === fields.played_at && fields.round) fields.round.value = "";
      if (target.name && target.type !== "search") change();
    });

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

    // At other seats, the same taps would mean other places. The server has drawn those that were sent.
    if (replaced?.seats === seats) restore(replaced);
    const draft = !replaced && storedDraft();
    if (draft) resume(draft);
    draw();
    return state;
  }

  let stateOfForm;
  htmx.onLoad((loaded) => {
    const form = loaded.matches("[data-result]") ? loaded : loaded.querySelector("[data-result]");
    if (form) stateOfForm = attach(form, stateOfForm?.());
  });
}
