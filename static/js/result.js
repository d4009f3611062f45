// Entering a result by tapping names or typing scores. Either only fills in the form's place-ID inputs.
"use strict";
{
  const DRAFT = `draft:${location.pathname}`;
  const DRAFT_HOURS = 6;
  const NO_TOKEN = "00000000-0000-0000-0000-000000000000";
  const OCCASION = ["multiplier", "game", "venue"];

  function newToken() {
    return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  function storedDraft() {
    const draft = JSON.parse(localStorage[DRAFT] ?? "null");
    return draft && Date.now() - draft.at < DRAFT_HOURS * 3600 * 1000 ? draft : null;
  }

  // It leaves the address, so that a reload does not start the order again.
  function takeWinner() {
    const id = location.hash.match(/^#winner-(\d+)$/)?.[1];
    if (id) history.replaceState(null, "", location.pathname + location.search);
    return id;
  }

  const named = ({ taps, sides = [] }) => [...new Set([...taps.map((tap) => tap.id), ...sides.flat()])];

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
    const rowOf = (id) => form.querySelector(`[data-player="${id}"]`);
    const placeInput = (row) => row.querySelector(".typed input");
    const sideSize = Number(form.dataset.sideSize);
    let sides = Sides.read(rows().map(({ dataset }) => [dataset.player, fields[`side-${dataset.player}`]?.value]));
    let isPairing = "pairing" in form.dataset;
    // Taps, scores and `unfinished` name only the first of each side.
    const firstOf = (id) => Sides.of(sides, id)?.[0] ?? id;
    const isFirst = (id) => firstOf(id) === id;
    const drawn = rows().map((row) => [row.dataset.player, placeInput(row).value]).filter(([id]) => isFirst(id));
    const howToPair = form.querySelector("[data-how-to-pair]"); // Only where there can be sides.
    const isBye = "bye" in form.dataset;
    const byesDrawn = Order.taps(drawn).length || 1;
    const mover = form.querySelector("[data-mover]");
    let taps = Order.taps(drawn);
    let unfinished = drawn.filter(([, place]) => place === Order.DNF).map(([id]) => id);
    let ahead = Scores.brokenTies(scoresOf(atTable()), new Map(drawn.map(([id, place]) => [id, Number(place) || undefined])));
    // An order that the server drew, or a draw, stands until a name is tapped, which starts a new one.
    let isDrawn = taps.length > 0;
    // An answer is shown only if it is for a whole order, and nothing has been tapped since.
    let [isWhole, isAnswerWanted] = [false, false];
    // 1, 2, 2, 2 was probably entered as a winner only. A second name's tap shows that this one is not.
    const isByScore = () => fields.way.value === "by-score";
    let isWayGuessed = !isByScore() && taps.length > 2 && !taps[1].tied && taps.slice(2).every((tap) => tap.tied);
    if (isWayGuessed) fields.way.value = "winner-only";
    const way = () => (isDrawn ? "winner-first" : fields.way.value);

    function atTable() {
      const off = absent();
      return [...new Set([...seated, ...taps.map((tap) => tap.id)])].filter((id) => !off.includes(id) && isFirst(id));
    }

    function scoresOf(ids) {
      const read = ids.map((id) => [id, Scores.read(fields[`score-${id}`]?.value ?? "")]);
      return new Map(read.filter(([, score]) => score !== null));
    }

    // What is left of the table's total, for the one player who has no score yet.
    function offerLastScore(playing, scores) {
      form.querySelectorAll("[data-offer]:not([hidden])").forEach((offer) => (offer.hidden = true));
      const waiting = playing.filter((id) => !scores.has(id) && !unfinished.includes(id));
      if (!form.dataset.total || waiting.length !== 1 || playing.length * sideSize < Number(form.dataset.fewest)) return;
      if (/\d/.test(fields[`score-${waiting[0]}`].value)) return;
      const offer = rowOf(waiting[0]).querySelector("[data-offer]");
      const left = [...scores.values()].reduce((rest, score) => rest - score, Scores.read(form.dataset.total));
      offer.value = offer.querySelector("b").textContent = Scores.written(left);
      offer.hidden = false;
    }

    // A chip for each player who is at the table.
    function offerUnfinished(playing) {
      const chips = form.querySelector("[data-unfinished]");
      const offered = JSON.stringify([playing, sides]);
      if (chips.dataset.unfinished !== offered) {
        chips.dataset.unfinished = offered;
        const names = new Map(rows().map((row) => [row.dataset.player, row.dataset.name]));
        const sideName = (id) => (Sides.of(sides, id) ?? [id]).map((member) => names.get(member)).join(" & ");
        const chipFor = (id) => {
          const chip = Object.assign(document.createElement("label"), { className: "chip" });
          chip.append(Object.assign(document.createElement("input"), { type: "checkbox", value: id }), sideName(id));
          return chip;
        };
        chips.replaceChildren(...playing.map(chipFor));
      }
      chips.querySelectorAll("input").forEach((box) => (box.checked = unfinished.includes(box.value)));
    }

    // The next of their side, if any, takes over its place in the order.
    function leave(id) {
      const heir = Sides.of(sides, id)?.find((other) => other !== id);
      if (heir && isFirst(id)) {
        taps = taps.map((tap) => (tap.id === id ? { ...tap, id: heir } : tap));
        unfinished = unfinished.map((other) => (other === id ? heir : other));
        if (id in ahead) ahead[heir] = ahead[id];
      }
      sides = Sides.without(sides, id);
      taps = Order.without(taps, [id]);
    }

    // A seated side is one row, unless each of its players has knockouts or rebuys to be typed.
    function drawPartners(row) {
      const id = row.dataset.player;
      const side = Sides.of(sides, id) ?? [];
      const partners = side.filter((other) => other !== id);
      fields[`side-${id}`].value = sides.indexOf(side) + 1 || "";
      row.querySelector("[data-partners]").textContent = partners.map((other) => `& ${rowOf(other).dataset.name}`).join(" ");
      row.classList.toggle("is-partner", !isFirst(id));
      if (isFirst(id)) return;
      if (fields[`score-${id}`]) fields[`score-${id}`].value = fields[`score-${side[0]}`].value;
      if (seated.includes(id) && seated.includes(side[0]) && !row.querySelector(".details label")) row.hidden = true;
    }

    function draw() {
      const off = absent();
      off.forEach(leave);
      const present = seated.filter((id) => !off.includes(id));
      if (isPairing) sides = Sides.completed(sides, present, sideSize);
      // It stays once it is shown, so that no name moves under a finger.
      if (isPairing && (!seated.length || present.some((id) => !Sides.of(sides, id)))) howToPair.hidden = false;
      const playing = atTable();
      unfinished = unfinished.filter((id) => playing.includes(id));
      const finishers = playing.filter((id) => !unfinished.includes(id));
      const scores = scoresOf(playing);
      const ranked = new Map([...scores].filter(([id]) => !unfinished.includes(id)));
      const level = new Set(isByScore() ? Scores.level(ranked).flat() : []);
      const order = isByScore() ? Scores.order(ranked, "lowestWins" in form.dataset, ahead) : Order.without(taps, unfinished);
      const tapOf = new Map(order.map((tap) => [tap.id, tap]));
      const untapped = finishers.filter((id) => !tapOf.has(id));
      const places = isByScore() ? Order.places(order, [], "winner-first") : Order.places(order, untapped, way());
      const isTapping = !isBye && !isByScore() && fields.way.value !== "winner-only";
      for (const row of rows()) {
        const id = firstOf(row.dataset.player);
        const isOwn = id === row.dataset.player;
        const isPlaying = playing.includes(id);
        const mark = unfinished.includes(id) ? Order.DNF : places.get(id);
        const [tie, breaker] = [row.querySelector("[data-tie]"), row.querySelector("[data-ahead]")];
        if ("seated" in row.dataset) row.hidden = off.includes(id);
        if (howToPair) drawPartners(row);
        row.classList.toggle("is-playing", isPlaying);
        row.querySelectorAll("[data-detail]").forEach((input) => (input.disabled = !isPlaying));
        placeInput(row).value = mark ?? (isPlaying && isByScore() ? Order.UNPLACED : "");
        row.querySelector(".mark").textContent = isBye && mark ? "✓" : (mark ?? "");
        row.querySelector(".tap").ariaPressed = Boolean(mark) || (isPlaying && !("seated" in row.dataset));
        row.querySelector("[data-points]").textContent = "";
        tie.hidden = !isTapping || !isOwn || !places.has(id) || id === order[0].id;
        tie.ariaPressed = Boolean(tapOf.get(id)?.tied);
        if (breaker) Object.assign(breaker, { hidden: !level.has(id) || !isOwn, ariaPressed: id in ahead });
      }
      form.querySelectorAll("[data-for-way]").forEach((hint) => (hint.hidden = (hint.dataset.forWay === "scores") !== isByScore()));
      if (mover) mover.hidden = true;
      if (mover && isDrawn && !isByScore()) sortRows();
      offerLastScore(playing, scores);
      offerUnfinished(playing);
      preview.replaceChildren();
      // The server says what is wrong with a score that cannot be read.
      const isGiven = (id) => places.has(id) || (isByScore() && /\d/.test(fields[`score-${id}`].value));
      isWhole = finishers.length > 0 && finishers.every(isGiven);
      isAnswerWanted = false;
      if (isWhole) htmx.trigger(preview, "placed");
    }

    function sortRows() {
      const list = form.querySelector("[data-seats]");
      const listed = new Map([...list.children].map((row) => [row.dataset.player, row]));
      const sorted = taps.filter((tap) => listed.has(tap.id)).map((tap) => listed.get(tap.id));
      // Moving a row takes the focus from its inputs.
      sorted.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index]));
    }

    function openMover(row) {
      mover.hidden = row.contains(mover) && !mover.hidden;
      row.append(mover);
      Object.assign(mover.querySelector("input"), { value: "", placeholder: placeInput(row).value }).focus();
    }

    function move(id) {
      const input = mover.querySelector("input");
      if (!/^0*[1-9]\d*$/.test(input.value.trim())) return input.select();
      unfinished = unfinished.filter((other) => other !== id);
      const last = taps.filter((tap) => unfinished.includes(tap.id));
      taps = [...Order.moved(Order.without(taps, unfinished), id, Number(input.value)), ...last];
      change();
      rowOf(id).scrollIntoView({ block: "center" });
      rowOf(id).querySelector(".tap").focus();
    }

    function state() {
      const names = ["way", "played_at", "round", "token", "since", ...OCCASION].filter((name) => fields[name]);
      const inputs = [...form.querySelectorAll(".is-playing [data-detail], [data-seated] [data-detail]")];
      const typed = Object.fromEntries(names.map((name) => [name, fields[name].value]));
      inputs.forEach((input) => (typed[input.name] = input.value));
      const version = fields.version.value;
      return structuredClone({ taps, sides, isPairing, unfinished, ahead, isDrawn, isWayGuessed, off: absent(), typed, version, seats });
    }

    function restore(earlier) {
      ({ isDrawn, isWayGuessed, unfinished = [], ahead = {}, sides = [], isPairing } = earlier);
      const listed = new Set(rows().map((row) => row.dataset.player));
      taps = earlier.taps.filter((tap) => listed.has(tap.id));
      sides = sides.map((side) => side.filter((id) => listed.has(id))).filter((side) => side.length);
      absences.forEach((box) => (box.checked = earlier.off.includes(box.value)));
      form.querySelectorAll("[data-player]:not([data-seated]) [data-detail]").forEach((input) => (input.value = ""));
      for (const [name, value] of Object.entries(earlier.typed)) if (fields[name]) fields[name].value = value;
      // Nothing that counts may be out of sight.
      const hasGuests = named(earlier).some((id) => !seated.includes(id));
      if (seated.length && (hasGuests || earlier.off.length || earlier.typed.round)) form.querySelector("#changes").open = true;
      if (OCCASION.some((name) => fields[name]?.value !== fields[name]?.defaultValue)) form.querySelector("#more").open = true;
    }

    function change() {
      form.querySelector("[data-overrule]")?.remove();
      draw();
      localStorage[DRAFT] = JSON.stringify({ ...state(), at: Date.now() });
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
        const unlisted = named(draft).filter((id) => !isListed(id));
        // connection.js reports a failure.
        if (unlisted.length) await fetchRows(unlisted).catch(() => {});
        restore(draft);
        draw();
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

    function startAgain() {
      const cleared = isByScore() ? "[data-seated] [data-score], #others [data-detail]" : "#others [data-detail]";
      form.querySelectorAll(cleared).forEach((input) => (input.value = ""));
      sides.flat().filter((id) => !seated.includes(id)).forEach(leave);
      [taps, unfinished, ahead, isDrawn] = [[], [], {}, false];
      fields.token.value = newToken();
    }

    function tapPlayer(id) {
      const side = Sides.of(sides, id);
      if (isBye && !taps.some((tap) => tap.id === id)) {
        taps = [...taps, { id, tied: true }].slice(-byesDrawn);
      } else if (side && (!seated.includes(id) || (isPairing && side.length === 1 && !isDrawn))) {
        leave(id);
      } else {
        if (isPairing && !side) sides = Sides.joined(sides, id, sideSize);
        // To join a side that is already in the order does not move it.
        if (side || isFirst(id)) tapName(firstOf(id));
      }
    }

    function tapName(id) {
      const isSeated = seated.includes(id);
      if (isSeated && unfinished.includes(id)) {
        unfinished = unfinished.filter((other) => other !== id);
        return;
      }
      if (isSeated && isByScore()) return;
      if (isDrawn && isSeated) [taps, isDrawn] = [taps.filter((tap) => unfinished.includes(tap.id)), false];
      const isTapped = taps.some((tap) => tap.id === id);
      if (isSeated && taps.length > unfinished.length && !isTapped) {
        if (isWayGuessed) fields.way.value = "winner-first";
        isWayGuessed = false;
      }
      if (fields.way.value === "winner-only" && isSeated) taps = [{ id }, ...Order.without(taps, [id])];
      else taps = isTapped ? Order.without(taps, [id]) : [...taps, { id }];
    }

    function tieEveryone() {
      taps = atTable().map((id, index) => ({ id, tied: index > 0 }));
      isDrawn = taps.length > 0;
    }

    function leaveOut(id) {
      const box = absences.find((box) => box.value === id);
      if (box) box.checked = form.querySelector("#changes").open = true;
      leave(id);
    }

    form.addEventListener("click", ({ target }) => {
      const row = target.closest("[data-player]");
      const id = row?.dataset.player;
      const tap = taps.find((tap) => tap.id === id);
      if (target.name === "way") isWayGuessed = false;
      if (target.closest("[data-keep-theirs]")) {
        return localStorage.removeItem(DRAFT);
      } else if (target.closest("[data-discard]")) {
        localStorage.removeItem(DRAFT);
        return location.reload();
      } else if (target.closest("[data-move]")) {
        return move(id);
      } else if (target.closest("[data-leave-out]")) {
        leaveOut(id);
      } else if (target.closest("[data-start-again]")) {
        startAgain();
      } else if (target.closest("[data-change-partners]")) {
        startAgain();
        [sides, isPairing] = [[], sideSize > 1];
      } else if (target.closest("[data-tie-everyone]")) {
        tieEveryone();
      } else if (target.closest("[data-ahead]")) {
        if (id in ahead) delete ahead[id];
        else ahead[id] = Math.max(0, ...Object.values(ahead)) + 1;
      } else if (target.closest("[data-tie]")) {
        if (tap) tap.tied = !tap.tied;
        else taps.push({ id, tied: true });
      } else if (!target.closest(".tap")) {
        return;
      } else if (mover && isDrawn && tap && !isByScore()) {
        return openMover(row);
      } else {
        tapPlayer(id);
      }
      change();
      const isShort = isPairing && Sides.of(sides, id)?.length !== sideSize;
      if (isByScore() && target.closest("[data-seated] .tap") && !isShort) fields[`score-${firstOf(id)}`].focus();
    });
    mover?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      event.preventDefault();
      move(mover.closest("[data-player]").dataset.player);
    });
    attachDetails(form, (rescored) => {
      delete ahead[rescored];
      change();
    });
    form.addEventListener("input", ({ target }) => OCCASION.includes(target.name) && change());
    form.addEventListener("change", ({ target }) => {
      // These were taken as they were typed. To draw again would move Save from under a thumb.
      if (target.matches("[data-detail]") || OCCASION.includes(target.name)) return;
      if (target.closest("[data-unfinished]")) {
        unfinished = [...form.querySelectorAll("[data-unfinished] :checked")].map((box) => box.value);
        return change();
      }
      // A chosen round would overrule the time that was just typed.
      if (target === fields.played_at && fields.round) fields.round.value = "";
      if (target.name && target.type !== "search") change();
    });

    preview.addEventListener("htmx:beforeSend", () => (isAnswerWanted = isWhole));
    preview.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= isAnswerWanted));
    preview.addEventListener("htmx:afterSwap", () => {
      for (const paid of preview.querySelectorAll("[data-beside-names] [data-paid]")) {
        const points = rowOf(paid.dataset.paid).querySelector("[data-points]");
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
    // A name that was tapped on the table's card starts a new order, unless a result has come in since.
    const winner = takeWinner();
    if (seated.includes(winner) && !isDrawn && !isByScore()) {
      tapPlayer(winner);
      change();
      return state;
    }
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
