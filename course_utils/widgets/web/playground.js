// The playground: controls on top, the decision surface on the left, one panel at a time on the right.
import { settingControls } from "./controls.js";
import { curvesView } from "./curves.js";
import { diagramView } from "./diagram.js";
import { html, widgetRoot } from "./dom.js";
import { pythonLink } from "./link.js";
import { markerKey, planeView } from "./plane.js";
import { player } from "./player.js";
import { STUDIES } from "./studies.js";
import { tablePanel } from "./table-panel.js";

const HINT = "Blue is an output near 0, orange is near 1, and no colour is undecided.";
const SLOW_AFTER = 250; // milliseconds; quicker work shows no sign of being busy, so nothing flickers

function render({ model, el }) {
  const [menus, hide] = [model.get("menus"), model.get("hide")];
  let values = model.get("controls");
  let [scene, index, open, lastView] = [null, 0, "Network", "Network"];
  let slowTimer;

  const link = pythonLink(model, showState);
  const settings = settingControls(menus, hide, change, (preset) => link.ask({ preset }));
  const privacy = link.onPage ? "It is read in this browser and sent nowhere." : "It is read by this notebook's kernel and goes nowhere else.";
  const table = tablePanel({ menus, hide, privacy }, link.ask, (text) => say(text, true));
  const [inputs, hidden] = [planeView("Input space", 290), planeView("Hidden space", 226)];
  const diagram = diagramView(470, 226);
  const controls = player((frame) => showFrame((index = frame)));
  const curves = curvesView(470, 78, controls.seek);
  const message = html("span", { class: "xor-message", role: "status" });
  const working = html("span", { role: "status" });
  const percent = html("span");
  const busy = html("span", { class: "xor-busy" }, working, percent, html("button", { onclick: () => link.ask({ stop: true }) }, "Stop"));
  const resume = html("button", { onclick: () => link.ask({ resume: true }) }, "Back to your last settings");
  const [summary, key] = [html("strong", { class: "xor-summary" }), html("div", { class: "xor-key" })];
  const [aside, aboutHidden] = [html("span", { class: "xor-small" }), html("p", { class: "xor-small" })];
  const answer = html("div", { class: "xor-text xor-answer", tabindex: 0, role: "region", "aria-label": "Answer" });

  const views = {
    Network: html("div", {}, settings.strip, diagram.element),
    "Hidden space": html("div", { class: "xor-hidden-space" }, hidden.element, aboutHidden),
    "More settings": settings.more,
    "Your table": (!hide.includes("upload") || values.has_table) && table.element,
  };
  const buttons = {};
  const opener = (name, text) => (buttons[name] = html("button", { onclick: () => openPanel(name, true) }, text));
  const tabs = Object.keys(views).filter((name) => views[name]).map((name) => opener(name, name));
  const actions = Object.keys(STUDIES).filter((kind) => !hide.includes(kind)).map((kind) => opener(kind, STUDIES[kind][0]));

  function change(changes) {
    settings.show((values = { ...values, ...changes }));
    link.ask({ change: changes });
  }

  // Its panel is about to close, so the focus moves to the button that opens it.
  function applyFix() {
    buttons.diagnose.focus();
    link.ask({ apply: true });
  }

  function say(text, isError) {
    message.textContent = text;
    message.classList.toggle("xor-error", isError);
    message.setAttribute("role", isError ? "alert" : "status");
  }

  function openPanel(name, isAsked) {
    open = name;
    if (name in views) lastView = name;
    else if (model.get("study").kind !== name) {
      answer.replaceChildren(html("p", { class: "xor-small" }, "Working on it…"));
      link.ask({ study: name });
    } else showStudy();
    for (const [other, button] of Object.entries(buttons)) button.setAttribute("aria-pressed", other === name);
    for (const [other, view] of Object.entries(views)) if (view) view.hidden = other !== name;
    answer.hidden = name in views;
    curves.element.hidden = !answer.hidden || name === "Your table"; // these need its room
    showFrame();
    if (isAsked && !answer.hidden) answer.scrollIntoView({ block: "nearest" }); // on a phone it lies further down
  }

  function flippable(corner, row) {
    const flip = () => link.ask({ flip: row });
    const name = `Flip the target of row ${scene.row_names[row]}, now ${scene.labels[row]}`;
    for (const pair of [["role", "button"], ["tabindex", 0], ["aria-label", name]]) corner.setAttribute(...pair);
    corner.addEventListener("click", flip);
    corner.addEventListener("keydown", (event) => {
      if ((event.key !== "Enter" && event.key !== " ") || event.shiftKey) return;
      event.preventDefault();
      flip();
    });
  }

  function showFrame() {
    const frame = scene.frames[index];
    const onRow = scene.is_gate && !hide.includes("data") ? flippable : null;
    inputs.show(scene, frame, { ...scene.plane, surface: frame.surface }, { onRow });
    summary.textContent = frame.summary;
    summary.classList.toggle("xor-solved", frame.solved);
    aside.textContent = frame.aside || (onRow ? "Click a corner to flip its target." : "");
    curves.show(scene, frame);
    if (open === "Network") diagram.show(scene, frame);
    hidden.element.hidden = !frame.hidden;
    if (open === "Hidden space" && frame.hidden) hidden.show(scene, frame, frame.hidden, { named: true });
  }

  function showScene() {
    scene = model.get("scene");
    key.replaceChildren(...markerKey(scene));
    const units = scene.layers.at(-2).size;
    aboutHidden.textContent = scene.layers.length < 3 ? "This network has no hidden layer."
      : "Where the last hidden layer moves each row. The output unit can only draw one straight line here."
        + (units > 2 ? ` Its ${units} units are flattened to two directions, without moving any row across that line.` : "");
    controls.load(scene, scene.frames.length - 1);
  }

  function showStudy() {
    const study = model.get("study");
    if (study.kind === open) {
      const focused = answer.contains(document.activeElement) && document.activeElement.dataset.seed;
      answer.replaceChildren(...STUDIES[open][1](study, { scene, hide, change, applyFix }));
      if (focused) answer.querySelector(`[data-seed="${focused}"]`).focus();
    }
    markSeed();
  }

  function markSeed() {
    for (const tile of answer.querySelectorAll(".xor-tile")) tile.setAttribute("aria-pressed", +tile.dataset.seed === values.seed);
  }

  function showBusy(work) {
    working.textContent = work && `${work}…`;
    root.classList.toggle("xor-stale", work === "Training");
    root.setAttribute("aria-busy", Boolean(work));
    if (work) slowTimer ??= setTimeout(() => root.classList.add("xor-slow"), SLOW_AFTER);
    else {
      clearTimeout(slowTimer);
      slowTimer = null;
      root.classList.remove("xor-slow");
    }
  }

  function showState() {
    if (!link.settled()) return;
    values = model.get("controls");
    settings.show(values);
    if (model.get("busy") !== "Reading") table.show(model.get("table"));
    resume.hidden = !values.can_resume;
    say(model.get("error") || values.sentence || HINT, Boolean(model.get("error")));
    showBusy(model.get("busy"));
    // An answer about other settings would mislead, so its panel closes.
    if (open in STUDIES && !model.get("busy") && model.get("study").kind !== open) openPanel(lastView);
    markSeed();
  }

  const root = widgetRoot("Neural network playground", link.notice, settings.bar,
    html("div", { class: "xor-line" }, message, resume, busy),
    html("div", { class: "xor-body" }, html("div", { class: "xor-stage" },
      html("div", { class: "xor-picture" }, html("div", { class: "xor-score" }, summary, aside), inputs.element, key),
      html("div", { class: "xor-side" }, html("div", { class: "xor-tabs" }, tabs),
        html("div", { class: "xor-panel" }, Object.values(views), answer), curves.element)),
    html("div", { class: "xor-foot" }, controls.element, html("div", { class: "xor-actions" }, actions))));
  root.classList.add("xor-playground");
  el.append(root);

  model.on("change:scene", showScene);
  model.on("change:percent", () => (percent.textContent = model.get("percent") ? `${model.get("percent")}%` : ""));
  model.on("change:study", showStudy);
  for (const name of ["controls", "table", "busy", "error"]) model.on(`change:${name}`, showState);
  settings.show(values);
  table.show(model.get("table"));
  resume.hidden = !values.can_resume;
  say(values.sentence || HINT, false);
  showScene();
  openPanel(open);
  showState();
  return controls.pause;
}

export default { render };
