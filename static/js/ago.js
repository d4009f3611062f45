// Says how long ago each call was made, by the server's clock: a TV's own is often wrong.
"use strict";
{
  const MINUTE = 60000;
  let ahead = 0;

  function count() {
    for (const time of document.querySelectorAll("time[data-ago]")) {
      const minutes = Math.floor((Date.now() - ahead - Date.parse(time.dateTime)) / MINUTE);
      const text = minutes < 1 ? time.dataset.justNow : time.dataset.ago.replace("{minutes}", minutes);
      if (time.textContent !== text) time.textContent = text;
    }
  }

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const served = Date.parse(detail.xhr.getResponseHeader("Date"));
    if (served) ahead = Date.now() - served;
    count();
  });
  document.addEventListener("htmx:afterSwap", count);
  setInterval(count, 5000);
  count();
}
