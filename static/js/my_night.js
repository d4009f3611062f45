// Makes a call on /play/ hard to miss: colour, the title, a buzz and a chime, until it is noticed.
"use strict";
{
  const RINGS = 3;
  const RING_EVERY_MS = 4000;
  const BUZZ_MS = [300, 150, 300, 150, 600];
  const CHIME_HERTZ = [660, 880, 1100];
  const part = () => document.getElementById("my-night");
  const switcher = document.getElementById("sound");
  const usualTitle = document.title;

  // Storage may be blocked. The page then remembers only while it is open.
  const remembered = new Map();
  function recall(name) {
    try {
      return remembered.get(name) ?? localStorage.getItem(name);
    } catch {
      return null;
    }
  }
  function remember(name, value) {
    remembered.set(name, value);
    try {
      localStorage.setItem(name, value);
    } catch {
      // The map has it.
    }
  }

  // Sound. A browser may allow none until the page has been tapped, and the switch says so.

  const Speaker = window.AudioContext ?? window.webkitAudioContext;
  const audio = Speaker && new Speaker();
  const isAudible = () => audio?.state === "running" && recall("sound") !== "off";

  function showSound() {
    // An iPhone's silent switch mutes every kind of sound but "playback".
    if (navigator.audioSession) navigator.audioSession.type = recall("sound") === "off" ? "ambient" : "playback";
    switcher.textContent = isAudible() ? switcher.dataset.on : switcher.dataset.off;
  }

  function chime() {
    if (!isAudible()) return;
    CHIME_HERTZ.forEach((hertz, turn) => {
      const [tone, volume, start] = [audio.createOscillator(), audio.createGain(), audio.currentTime + turn * 0.18];
      tone.frequency.value = hertz;
      volume.gain.setValueAtTime(0.4, start);
      volume.gain.exponentialRampToValueAtTime(0.001, start + 0.6);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.6);
    });
  }

  switcher.hidden = !audio;
  audio?.addEventListener("statechange", showSound);
  switcher.addEventListener("click", async () => {
    remember("sound", isAudible() ? "off" : "on");
    await audio.resume();
    showSound();
    chime();
  });
  showSound();

  // The call.

  let call = "";
  let timers = [];

  function ring() {
    // Before a tap, a browser refuses to vibrate, and logs an error.
    if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.(BUZZ_MS);
    chime();
  }

  function hush() {
    timers.splice(0).forEach(clearTimeout);
    document.documentElement.classList.remove("is-ringing");
  }

  function follow() {
    const { call: latest, callWords } = part().dataset;
    document.title = latest ? `▶ ${callWords} · ${usualTitle}` : usualTitle;
    if (latest === call) return;
    call = latest;
    hush();
    if (!call) return remember("noticed", "");
    if (call === recall("noticed")) return;
    document.getElementById("announcer").textContent = callWords;
    document.documentElement.classList.add("is-ringing");
    scrollTo({ top: 0, behavior: "instant" });
    timers = Array.from({ length: RINGS }, (_, turn) => setTimeout(ring, turn * RING_EVERY_MS));
  }

  function notice({ target }) {
    if (target !== switcher) audio?.resume();
    remember("noticed", call);
    hush();
  }
  document.addEventListener("click", notice);
  document.addEventListener("keydown", notice);
  follow();

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.requestConfig.verb !== "get") return;
    // The rank may come alone, and leave the rest of the page as it is.
    part().dataset.live = detail.xhr.getResponseHeader("ETag");
    // What was said of an earlier tap may be untrue by now, and would stand above a call.
    if (detail.target.id === part().id) document.querySelectorAll("main > .alert-success").forEach((said) => said.remove());
    follow();
  });
}
