// Only this page may be framed, so a link to any other opens in a tab of its own.
"use strict";
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='/']");
  if (link) link.target = "_blank";
});
