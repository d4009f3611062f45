// Any two players' odds in a published copy, where a page for each player would be too many.
"use strict";
{
  const lists = [...document.querySelectorAll("#odds select")];

  function show() {
    const [one, other] = lists.map((list) => Number(list.selectedOptions[0].dataset.rating));
    const percent = Math.round(100 / (1 + 10 ** ((other - one) / 400)));
    [percent, 100 - percent].forEach((share, side) => (lists[side].nextElementSibling.value = `${share}%`));
  }

  // A career's link names its player.
  const chosen = document.getElementById(location.hash.slice(1));
  if (chosen?.matches("option")) chosen.selected = true;
  if (lists[0].selectedIndex === 0) lists[1].selectedIndex = 1;
  document.addEventListener("change", show);
  show();
}
