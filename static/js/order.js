// A finishing order, as the taps that made it. A tap that is `tied` shares the place of the one before it.
"use strict";
const Order = {
  DNF: "DNF",
  UNPLACED: "?",

  places(taps, untapped, way) {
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
  },

  // `typed` is pairs of an id and a place. Those whose place is no number come last.
  taps(typed) {
    const LAST = Number.MAX_SAFE_INTEGER;
    const placed = typed.filter(([, text]) => text).map(([id, text]) => ({ id, place: Number(text) || LAST }));
    placed.sort((one, other) => one.place - other.place);
    return placed.map(({ id, place }, index) => ({ id, tied: place !== LAST && place === placed[index - 1]?.place }));
  },

  // Whoever was tied with one of `ids` does not become tied with someone else.
  without(taps, ids) {
    const kept = [];
    let isNewPlace = true;
    for (const tap of taps) {
      isNewPlace ||= !tap.tied;
      if (ids.includes(tap.id)) continue;
      kept.push({ id: tap.id, tied: !isNewPlace });
      isNewPlace = false;
    }
    return kept;
  },

  // The others close up. A move splits no tie.
  moved(taps, id, place) {
    const others = Order.without(taps, [id]);
    let index = place - 1;
    while (others[index]?.tied) index += 1;
    return [...others.slice(0, index), { id, tied: false }, ...others.slice(index)];
  },
};
