// Who plays with whom at one table. A side is a list of ids, and its first stands for it in the order.
"use strict";
const Sides = {
  // `numbered` is pairs of an id and a side's number, which is empty for someone who has none.
  read(numbered) {
    const sides = new Map();
    for (const [id, number] of numbered) if (number) sides.set(number, [...(sides.get(number) ?? []), id]);
    return [...sides.values()];
  },

  of: (sides, id) => sides.find((side) => side.includes(id)),

  // They join the side that is short of a player, or else start one.
  joined(sides, id, size) {
    const short = sides.find((side) => side.length < size);
    return short ? sides.map((side) => (side === short ? [...side, id] : side)) : [...sides, [id]];
  },

  without: (sides, id) => sides.map((side) => side.filter((other) => other !== id)).filter((side) => side.length),

  // Those who are left need no tap, once there is only one side that they can be on.
  completed(sides, seated, size) {
    const left = seated.filter((id) => !Sides.of(sides, id));
    const short = sides.filter((side) => side.length < size);
    const isCertain = sides.length > 0 && short.length < 2 && left.length + (short[0]?.length ?? 0) === size;
    return isCertain ? left.reduce((so, id) => Sides.joined(so, id, size), sides) : sides;
  },
};
