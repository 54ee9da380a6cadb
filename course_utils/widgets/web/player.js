// Play, pause, step and scrub. `onFrame` is called with the number of the frame to show.
import { html, svg } from "./dom.js";

const ICONS = {
  Play: "M4 2v12l10-6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  "Step back": "M3 3h2v10H3zM13 3v10L6 8z",
  "Step forward": "M11 3h2v10h-2zM3 3v10l7-5z",
};

export function player(onFrame) {
  let scene, timer, isRewoundEarly;
  const dress = (button, name) => {
    button.title = name;
    button.setAttribute("aria-label", name);
    button.replaceChildren(svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[name] })));
    return button;
  };
  const iconButton = (name, onclick) => dress(html("button", { class: "xor-icon", onclick }), name);
  const play = iconButton("Play", () => (timer ? pause() : start()));
  play.classList.add("xor-primary");
  const slider = html("input", { type: "range", min: 0, "aria-label": "Frame", oninput: scrub });
  const position = html("span", { class: "xor-position" });
  const element = html("div", { class: "xor-player" }, play,
    iconButton("Step back", () => seek(now() - 1)), iconButton("Step forward", () => seek(now() + 1)),
    slider, position);
  const now = () => slider.valueAsNumber;
  const atEnd = () => now() === scene.frames.length - 1;
  // A run's end is sent before its other frames. What is asked for meanwhile waits for them.
  const isEndAlone = () => scene?.frames.length === 1 && scene.frames[0].step > 0;

  function scrub() {
    isRewoundEarly = now() < 0;
    seek(now());
  }

  function show(index) {
    slider.value = Math.max(index, 0); // the slider keeps it within range
    const [step, last] = [now(), -1].map((at) => scene.frames.at(at).step.toLocaleString("en"));
    position.textContent = `${scene.step_name} ${step} of ${last}`;
    slider.setAttribute("aria-valuetext", position.textContent);
    onFrame(now());
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    dress(play, "Play");
  }

  function start() {
    if (atEnd()) show(0);
    dress(play, "Pause");
    // Notes need time to be read, and a short run should not flash past.
    const delay = scene.frames[0].note ? 800 : Math.min(600, 6000 / scene.frames.length);
    timer = setInterval(() => {
      show(now() + 1);
      if (atEnd() && !isEndAlone()) pause();
    }, delay);
  }

  function seek(index) {
    pause();
    show(index);
  }

  function load(next, index) {
    const playedEarly = timer && isEndAlone();
    scene = next;
    slider.max = scene.frames.length - 1;
    slider.min = scene.frames.length > 1 ? 0 : -1; // a lone frame is a run's end, so it lies to the right
    seek(isRewoundEarly ? 0 : index);
    isRewoundEarly = false;
    if (playedEarly) start();
  }

  return { element, load, seek, pause };
}
