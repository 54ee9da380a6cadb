// Sliders for threshold units. Python works out each sum, output and verdict.
import { html, numeral, widgetRoot } from "./dom.js";
import { pythonLink } from "./link.js";
import { planeView } from "./plane.js";

const STALE_AFTER = 400; // milliseconds
const AT_REST_AFTER = 3000;

// A notebook saves a picture, which takes Python too long to renew at each move of a slider.
// So it waits until the learner leaves the sliders, rests or saves.
function keepPictureCurrent(root, model, link) {
  let isOutdated = false;
  let timer, onRenewed;
  function renew() {
    clearTimeout(timer);
    if (isOutdated) link.ask({ renew: true });
    isOutdated = false;
  }
  root.addEventListener("input", () => {
    clearTimeout(timer);
    isOutdated = true;
  });
  root.addEventListener("change", () => (timer = setTimeout(renew, AT_REST_AFTER)));
  root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && !event.buttons && renew());
  root.addEventListener("focusout", (event) => root.contains(event.relatedTarget) || renew());
  model.on("change:answered", () => link.settled() && onRenewed?.());
  root.beforeSave = () => new Promise((resolve) => {
    renew();
    onRenewed = resolve;
    setTimeout(resolve, link.settled() ? 0 : AT_REST_AFTER); // a busy kernel must not hold up saving
  });
}

function render({ model, el }) {
  let staleTimer;
  const link = pythonLink(model, settle);
  const layered = model.get("units").length > 1;
  const inputs = planeView("Input space");
  const hidden = layered ? planeView("Hidden space") : null;
  const summary = html("strong", { class: "xor-summary", role: "status" });
  const table = html("table", { class: "xor-sums" });
  const sliders = model.get("units").map((numbers) =>
    numbers.map(() => html("input", { type: "range", ...model.get("sliders"), oninput: moved })));

  function writeValues() {
    for (const slider of sliders.flat()) slider.nextSibling.textContent = numeral(slider.valueAsNumber);
  }

  function placeSliders() {
    model.get("units").flat().forEach((value, i) => (sliders.flat()[i].value = value));
    writeValues();
  }

  function settle() {
    placeSliders();
    show();
  }

  // With no answer, the verdict on show would belong to other weights.
  function markStale() {
    root.classList.add("xor-stale");
    summary.textContent = `${model.get("gate")}: not worked out yet`;
    summary.classList.remove("xor-solved");
  }

  function moved() {
    writeValues();
    staleTimer ??= setTimeout(markStale, STALE_AFTER);
    link.ask({ units: sliders.map((unit) => unit.map((slider) => slider.valueAsNumber)) });
  }

  function unitBox(unit, index) {
    const isOutput = index === sliders.length - 1;
    const name = !layered ? "The unit" : isOutput ? "Output unit" : `Hidden unit h${index + 1}`;
    const source = layered && isOutput ? "h" : "x";
    const names = [`weight of ${source}1`, `weight of ${source}2`, "bias"];
    return html("fieldset", {}, html("legend", {}, name), unit.map((slider, i) => {
      slider.setAttribute("aria-label", `${name}: ${names[i]}`);
      return html("label", {}, html("span", {}, names[i]), slider, html("span", { class: "xor-value" }));
    }));
  }

  function show() {
    const scene = model.get("scene");
    const [frame] = scene.frames;
    root.classList.remove("xor-stale");
    inputs.show(scene, frame, { ...scene.plane, surface: frame.surface });
    hidden?.show(scene, frame, frame.hidden, { named: true });
    summary.textContent = `${model.get("gate")}: ${frame.summary}`;
    summary.classList.toggle("xor-solved", frame.solved);
    table.replaceChildren(
      html("caption", {}, "Only a sum above zero gives 1."),
      html("tr", {}, scene.table.map(([name]) => html("th", {}, name)), html("th", {}, "verdict")),
      ...[...frame.verdicts].map((verdict, row) => html("tr", { class: verdict === "r" ? "" : "xor-miss" },
        scene.table.map(([, column]) => html("td", {}, numeral(column[row]))),
        html("td", {}, verdict === "r" ? "right" : "wrong"))));
  }

  const boxes = sliders.map(unitBox);
  const root = widgetRoot("Set the weights by hand", link.notice, html("div", { class: "xor-status" }, summary),
    html("div", { class: "xor-views xor-by-hand" }, inputs.element, hidden?.element,
      html("div", { class: "xor-sliders" }, boxes, !layered && table)),
    layered && table);
  el.append(root);
  if (!link.onPage) keepPictureCurrent(root, model, link);
  // Answers that keep coming during a drag are fresh enough.
  model.on("change:answered", () => {
    clearTimeout(staleTimer);
    staleTimer = link.settled() ? null : setTimeout(markStale, STALE_AFTER);
  });
  model.on("change:scene", () => root.matches(".xor-stale") || show());
  placeSliders();
  show();
}

export default { render };
