// Counts up from each call, and down to a round's end, by the server's clock: a TV's own is often wrong.
"use strict";
{
  const SECOND = 1000;
  const MINUTE = 60000;
  let ahead = 0;
  let hasHeard = false;

  function write(time, text) {
    if (time.textContent !== text) time.textContent = text;
  }

  function countDown(time, now) {
    const left = Math.ceil((Date.parse(time.dateTime) - now) / SECOND);
    const digits = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    write(time, left > 0 ? digits : time.dataset.timeUp);
    time.classList.toggle("is-up", left <= 0);
  }

  function count() {
    const now = Date.now() - ahead;
    for (const time of document.querySelectorAll("time[data-ago]")) {
      const minutes = Math.floor((now - Date.parse(time.dateTime)) / MINUTE);
      write(time, minutes < 1 ? time.dataset.justNow : time.dataset.ago.replace("{minutes}", minutes));
    }
    for (const time of document.querySelectorAll("time[data-time-up]")) {
      if (hasHeard) countDown(time, now);
      else write(time, "–:––");
    }
  }

  // The header has whole seconds, so following each one would make a countdown stutter.
  function hear(dateHeader) {
    const served = Date.parse(dateHeader);
    if (served) {
      const found = Date.now() - served - SECOND / 2;
      if (!hasHeard || Math.abs(found - ahead) > 2 * SECOND) ahead = found;
      hasHeard = true;
    }
    count();
  }

  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => hear(detail.xhr.getResponseHeader("Date")));
  document.addEventListener("htmx:afterSwap", count);
  setInterval(count, SECOND / 4);
  count();
  // A page cannot read its own headers, and its first refresh may be seconds away.
  if (document.querySelector("time[data-time-up]")) {
    fetch(document.currentScript.src, { method: "HEAD", cache: "no-store" }).then(
      ({ headers }) => hear(headers.get("Date")),
      count,
    );
  }
}
