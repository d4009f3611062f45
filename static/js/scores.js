// Scores as people type them, in whole ten-thousandths. league/rules/scores.py reads alike, and has the last word.
"use strict";
const Scores = {
  UNIT: 10000,
  MINUS: /^\s*[-−–—▲]\s*/,
  EITHER: /^[1-9]\d{0,2}\.\d{3}$/,
  WITH_POINT: /^(\d*|[1-9]\d{0,2}([, '’])\d{3}(?:\2\d{3})*)(?:\.(\d*))?$/,
  WITH_COMMA: /^(\d*|[1-9]\d{0,2}([. '’])\d{3}(?:\2\d{3})*)(?:,(\d*))?$/,

  // Null, if the server would ask about it.
  read(typed) {
    const text = typed.normalize("NFKC").trim();
    const digits = text.replace(text.startsWith("+") ? /^\+ ?/ : Scores.MINUS, "");
    const parts = digits.match(Scores.WITH_POINT) ?? digits.match(Scores.WITH_COMMA);
    if (!parts || !/\d/.test(digits) || Scores.EITHER.test(digits)) return null;
    const [whole, decimals] = [Number(parts[1].replace(/\D/g, "")), (parts[3] ?? "").replace(/0+$/, "")];
    if (whole >= 1e11 || decimals.length > 4) return null;
    const size = whole * Scores.UNIT + Number(decimals.padEnd(4, "0"));
    return Scores.MINUS.test(text) ? 0 - size : size;
  },

  written(score) {
    const text = String(score / Scores.UNIT);
    return Scores.EITHER.test(text.replace("-", "")) ? `${text}0` : text;
  },

  negated: (text) => (Scores.MINUS.test(text) ? text.replace(Scores.MINUS, "") : `-${text.trim().replace("+", "")}`),

  // As taps, winner first. Among equal scores, those with a turn in `ahead` come first, by that turn.
  order(scores, lowestWins, ahead) {
    const turn = (id) => ahead[id] ?? Number.MAX_SAFE_INTEGER;
    const compare = (one, other) => (scores.get(one) - scores.get(other)) * (lowestWins ? 1 : -1) || turn(one) - turn(other);
    const ids = [...scores.keys()].sort(compare);
    return ids.map((id, index) => ({ id, tied: index > 0 && compare(id, ids[index - 1]) === 0 }));
  },

  // The groups of ids that have equal scores.
  level(scores) {
    const groups = new Map();
    for (const [id, score] of scores) groups.set(score, [...(groups.get(score) ?? []), id]);
    return [...groups.values()].filter((ids) => ids.length > 1);
  },

  // The `ahead` that gives these places.
  brokenTies(scores, places) {
    const ahead = {};
    for (const ids of Scores.level(scores)) {
      const last = Math.max(...ids.map((id) => places.get(id) ?? 0));
      for (const id of ids) if (places.get(id) < last) ahead[id] = places.get(id);
    }
    return ahead;
  },
};

// The inputs beside each name. `changed` is called with the player's id, if it was their score.
function attachDetails(form, changed) {
  const fill = (input, text) => {
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  // The number pad stays up.
  form.addEventListener("mousedown", (event) => event.target.closest("[data-negate]") && event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-negate], [data-offer]");
    const input = button?.closest("[data-player]").querySelector("[data-score]");
    if (!input) return;
    if (button.matches("[data-offer]")) return fill(input, button.value);
    fill(input, Scores.negated(input.value));
    input.focus();
  });
  form.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-detail]")) return;
    changed(target.matches("[data-score]") && target.closest("[data-player]").dataset.player);
  });
  // Enter goes on to the next input, where it would have saved half a table.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("[data-detail]")) return;
    event.preventDefault();
    const inputs = [...form.querySelectorAll(".is-playing [data-detail]")].filter((input) => input.offsetParent);
    const next = inputs[inputs.indexOf(event.target) + 1];
    if (next) next.focus();
    else event.target.blur();
  });
}
