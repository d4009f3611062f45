// Polling for news, and saying so when the server cannot be reached.
{
  const trouble = document.getElementById("trouble");
  const isPoll = (event) => "live" in event.detail.elt.dataset;
  let lastHeard = new Date();

  document.addEventListener("htmx:configRequest", (event) => {
    if (!isPoll(event)) return;
    // A swap would close an open list, and nobody reads a hidden tab.
    if (document.hidden || event.detail.elt.querySelector("select:focus[data-open]")) event.preventDefault();
    event.detail.headers["If-None-Match"] = event.detail.elt.dataset.live;
  });
  document.addEventListener("pointerdown", ({ target }) => target.matches("select") && (target.dataset.open = ""));
  for (const closed of ["change", "focusout"]) {
    document.addEventListener(closed, ({ target }) => delete target.dataset?.open);
  }

  function complain(event) {
    const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
    const time = lastHeard.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
    trouble.textContent = isPoll(event)
      ? `Out of date: the server has not answered since ${time}. Still trying.`
      : page.querySelector("[data-message]")?.textContent ??
        "The connection is lost. What you entered is still here: try again.";
  }
  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(failure, complain);
  }

  document.addEventListener("htmx:beforeOnLoad", () => (trouble.textContent = ""));
  document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && (lastHeard = new Date()));
  trouble.addEventListener("click", () => (trouble.textContent = ""));
}
