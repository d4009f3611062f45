// Decides when a page's live part is fetched: when its stream says so or, without one, at each poll.
"use strict";
{
  const SILENT_MS = 12_000; // Two heartbeats are missing by then.
  const SLOW_POLL_MS = 45_000 + 30_000 * Math.random(); // A room's phones must not keep step.
  const SHORTEST_RETRY_MS = 250;
  const LONGEST_REST_MS = 3000;
  // Over HTTP/1.1, a browser's tabs share six connections to a server, and a stream holds one.
  const MOST_STREAMS = 3;

  const part = () => document.querySelector("[data-live]");
  const isWatched = () => part() && (!document.hidden || "evenHidden" in part().dataset);

  // Fetching.

  let hasNews = false;
  let isBusy = false;
  let fetchedAt = 0;
  let rest = 0;

  function refresh() {
    hasNews = true;
    if (!isBusy && part()) htmx.trigger(part(), "refresh");
  }
  document.addEventListener("news", refresh);

  document.addEventListener("htmx:configRequest", (event) => {
    if (event.detail.elt !== part()) return;
    if (stream && Date.now() - (heardAt || openedAt) > SILENT_MS) hangUp();
    const isCurrent = heardAt && !hasNews && Date.now() - fetchedAt < SLOW_POLL_MS;
    if (isCurrent || !isWatched()) event.preventDefault();
    event.detail.headers["If-None-Match"] = part().dataset.live;
  });

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.elt !== part()) return;
    const { xhr, elt } = detail;
    [hasNews, isBusy, fetchedAt] = [false, true, Date.now()];
    let isShown = false;
    const noteSwap = ({ detail }) => (isShown ||= detail.xhr === xhr);
    document.addEventListener("htmx:afterSwap", noteSwap);
    xhr.addEventListener("loadend", () => {
      document.removeEventListener("htmx:afterSwap", noteSwap);
      const isAnswered = [200, 304].includes(xhr.status) && !/^hx-re(direct|fresh):/m.test(xhr.getAllResponseHeaders());
      // It was held back from a reader who is busy with the page, so it is asked for again.
      const isHeld = xhr.status === 200 && !isShown && elt.id !== "gone";
      hasNews ||= isHeld || !isAnswered;
      if (!isAnswered) return (isBusy = false);
      // However quickly the news comes, neither the server nor the phone spends all its time on it.
      rest = Math.max(2 * (Date.now() - fetchedAt), isHeld ? Math.max(2 * rest, SHORTEST_RETRY_MS) : 0);
      rest = Math.min(rest, LONGEST_REST_MS);
      setTimeout(() => {
        isBusy = false;
        if (hasNews) refresh();
      }, rest);
      listen();
    });
  });

  // The stream.

  let stream = null;
  let openedAt = 0;
  let heardAt = 0;

  function address() {
    const url = new URL(part().getAttribute("hx-get"), location.href);
    url.searchParams.set("lang", document.documentElement.lang);
    return url.href;
  }

  function hear() {
    heardAt = Date.now();
    tabs.postMessage({ shownAt, heardAt });
    document.dispatchEvent(new Event("heartbeat"));
  }

  function hangUp() {
    if (!stream) return;
    stream.close();
    [stream, heardAt] = [null, 0];
    tabs.postMessage({ shownAt, heardAt });
  }

  function listen() {
    const isWanted = isWatched() && "liveStream" in part().dataset && newerStreams() < MOST_STREAMS;
    if (!isWanted || stream?.url !== address()) hangUp();
    if (!isWanted || stream) return;
    [stream, openedAt] = [new EventSource(address()), Date.now()];
    tabs.postMessage({ shownAt, heardAt: openedAt });
    stream.addEventListener("heartbeat", hear);
    stream.addEventListener("changed", () => {
      hear();
      refresh();
    });
    // The next refresh that is answered opens another.
    stream.addEventListener("error", () => {
      const wasOpen = heardAt;
      hangUp();
      if (wasOpen) refresh();
    });
  }

  // The tabs that were shown last have the streams, and the rest poll.

  const tabs = new BroadcastChannel("streams");
  const others = new Map();
  let shownAt = 0;

  function newerStreams() {
    return [...others].filter(([since, heard]) => since > shownAt && Date.now() - heard < SILENT_MS).length;
  }

  tabs.addEventListener("message", ({ data }) => {
    others.set(data.shownAt, data.heardAt);
    if (newerStreams() >= MOST_STREAMS) hangUp();
  });

  function begin() {
    hangUp();
    shownAt = Date.now() + Math.random(); // No two tabs have the same.
    listen();
  }

  // After sleep or on another network, a stream may be dead without having said so.
  function wake() {
    begin();
    refresh();
  }

  addEventListener("DOMContentLoaded", begin);
  addEventListener("online", wake);
  addEventListener("pagehide", hangUp);
  document.addEventListener("visibilitychange", () => (document.hidden ? listen() : wake()));
  // A search or a tap may give the part another address.
  document.addEventListener("htmx:afterSwap", () => stream && listen());
}
