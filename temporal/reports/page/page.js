"use strict";
// An event with the key "e3" has its row at #e3 and its word at #in-e3. A time has only the latter.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const keyOf = (hash) => hash.replace(/^#(in-)?/, "");
const placesOf = (key) => [byId(key), byId(`in-${key}`)].filter(Boolean);
const isModified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

const data = JSON.parse(byId("data").textContent); // script_data.py describes it
const isNarrow = matchMedia("(max-width: 999px)");
const isLarge = document.body.classList.contains("large");
let chosen = "";

// ---- The reasons. The document's words only ever enter the page as text.

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function sentence(parts) {
  const link = ([key, words]) => Object.assign(element("a", words), { href: `#${key}` });
  return element("p", ...parts.map((part) => (Array.isArray(part) ? link(part) : part)));
}

function reason({ says, sure, formulas, steps }) {
  const deeper = (title, lines) => element("details", element("summary", title), ...lines);
  const code = data.formulas[formulas]?.map((line) => element("code", line));
  const item = element("li", sentence(says));
  if (sure) item.append(" ", element("small", sure));
  if (code) item.append(deeper("Formulas", code));
  if (steps) item.append(deeper("Links", steps.map(sentence)));
  return item;
}

// The word, with its row's labels, since the row may be out of view.
function heading(key) {
  const word = byId(`in-${key}`) ?? byId(key)?.querySelector("mark");
  const made = element("h2", word?.textContent ?? "");
  for (const label of all(`#${key} :is(b, cite), li:has(> #${key}) strong`)) {
    made.append(" ", label.cloneNode(true));
  }
  return made;
}

function showReasons(key) {
  const { date, order } = data.explanations[key];
  const panel = byId("reasons");
  panel.append(heading(key), element("ul", ...date.map(reason)));
  if (order) panel.append(element("h3", "Order"), element("ul", ...order.map(reason)));
  byId("details").scrollTop = 0;
  byId("to-row").hidden = !byId(key);
  byId("spoken").textContent = panel.querySelector("p").textContent;
  const named = all("li > p a", panel).flatMap((link) => placesOf(keyOf(link.hash)));
  for (const place of named) place.classList.add("named");
}

// ---- The choice

// A large page lays out rows as they come into view, which moves the place for a few frames.
function bringIntoView(place, block, frames = isLarge ? 4 : 0) {
  place.scrollIntoView({ block });
  if (frames) requestAnimationFrame(() => bringIntoView(place, block, frames - 1));
}

// What is near is scrolled to as little as may be, and what is far gets some room around it.
function reveal(place) {
  place.closest("details")?.setAttribute("open", "");
  const { top } = place.getBoundingClientRect();
  place.scrollIntoView({ block: "nearest" });
  const isFar = Math.abs(place.getBoundingClientRect().top - top) > innerHeight / 4;
  if (isFar) bringIntoView(place, isNarrow.matches ? "start" : "center");
}

function visit(place) {
  reveal(place);
  place.focus({ preventScroll: true });
}

// `from` is the place at which the reader chose it, which stays in view.
function choose(key, from) {
  for (const place of all("[aria-current], .named")) {
    place.removeAttribute("aria-current");
    place.classList.remove("named");
  }
  chosen = Object.hasOwn(data.explanations, key) ? key : "";
  document.body.classList.toggle("choosing", chosen !== "");
  byId("reasons").replaceChildren();
  byId("spoken").replaceChildren();
  if (isFiltered()) filter();
  if (!chosen) return;

  showReasons(chosen);
  const places = placesOf(chosen);
  for (const place of places) {
    place.setAttribute("aria-current", "true");
    makeTabStop(place);
  }
  if (!isNarrow.matches) places.filter((place) => place !== from).forEach(reveal);
  else if (from) from.scrollIntoView({ block: "nearest" }); // the reasons may now cover it
  else places.slice(0, 1).forEach(reveal);
}

function go(key, from, how = "pushState") {
  choose(key, from);
  history[how](null, "", chosen ? `#${chosen}` : location.href.split("#")[0]);
}

function clear() {
  if (!chosen) return;
  const isInReasons = byId("details").contains(document.activeElement);
  if (isInReasons) placesOf(chosen)[0]?.focus({ preventScroll: true });
  go("");
}

// A drag across a row selects its words, and is no click.
let pressed = { x: 0, y: 0 };
document.addEventListener("pointerdown", (event) => (pressed = event));

function isDrag({ detail, x, y }) {
  const hasMoved = detail > 0 && Math.hypot(x - pressed.x, y - pressed.y) > 8;
  return hasMoved && !getSelection().isCollapsed;
}

document.querySelector("main").addEventListener("click", (event) => {
  const row = event.target.closest("#timeline li");
  const link = event.target.closest("a") ?? row?.querySelector("a");
  if (!link || isModified(event)) return;
  event.preventDefault();
  if (isDrag(event)) return;
  const key = keyOf(link.hash);
  if (byId("details").contains(link)) {
    byId("details").focus({ preventScroll: true });
    go(key);
  } else {
    link.focus({ preventScroll: true });
    go(key === chosen ? "" : key, link);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !isModified(event) && event.target !== byId("search")) clear();
});
byId("clear").addEventListener("click", clear);
byId("to-row").addEventListener("click", () => visit(placesOf(chosen)[0]));
byId("to-text").addEventListener("click", () => visit(placesOf(chosen).at(-1)));
addEventListener("hashchange", () => choose(keyOf(location.hash)));

// ---- Each pane is one stop for Tab, and the arrow keys move within it.

const PANES = "#overview, #text, #timeline";
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const tabStops = new Map();

function makeTabStop(item) {
  const pane = item.closest(PANES);
  tabStops.get(pane)?.setAttribute("tabindex", -1);
  tabStops.set(pane, item);
  item.tabIndex = 0;
}

function step(items, event) {
  const shown = items.filter((item) => !item.parentElement.hidden);
  const ends = { Home: 0, End: shown.length - 1 };
  const next = shown[ends[event.key] ?? shown.indexOf(event.target) + STEPS[event.key]];
  if (!next || isModified(event)) return;
  event.preventDefault();
  visit(next);
  if (next.matches("main a")) go(keyOf(next.hash), next, "replaceState");
}

for (const pane of all(PANES)) {
  const items = all("a, summary", pane);
  if (!items.length) continue;
  for (const item of items) item.tabIndex = -1;
  makeTabStop(items[0]);
  pane.addEventListener("focusin", ({ target }) => items.includes(target) && makeTabStop(target));
  pane.addEventListener("keydown", (event) => step(items, event));
}

// ---- The overview. Its stops share out the rows, in their order.

const rows = all("#timeline li");
const rowsOfStop = new Map();
const rowsLeft = [...rows];
for (const stop of all("#overview a")) {
  rowsOfStop.set(stop, rowsLeft.splice(0, Number(stop.dataset.rows)));
  stop.addEventListener("click", (event) => {
    if (isModified(event)) return;
    event.preventDefault();
    const link = rowsOfStop.get(stop).find((row) => !row.hidden)?.querySelector("a");
    if (!link) return;
    bringIntoView(link, "start");
    link.focus({ preventScroll: true });
  });
}

// ---- The search and the switch

const SEARCHED = ":is(a, p) > span, b, cite, em, i, strong"; // not such labels as "stated"
const isFiltered = () => byId("search").value.trim() !== "" || byId("stated").checked;
let rowTexts = null;

function simplified(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();
}

function searchedText(row) {
  return simplified(all(SEARCHED, row).map((part) => part.textContent).join(" "));
}

function fittingRows() {
  rowTexts ??= rows.map(searchedText);
  const terms = simplified(byId("search").value).match(/["“][^"”]+["”]|[^\s"“”]+/g) ?? [];
  const phrases = terms.map((term) => term.replace(/["“”]/g, ""));
  const found = rows.filter((_, n) => phrases.every((phrase) => rowTexts[n].includes(phrase)));
  return byId("stated").checked ? found.filter((row) => row.matches(".stated, .corrected")) : found;
}

function filter() {
  const fitting = fittingRows();
  const shown = new Set([...fitting, byId(chosen)?.parentElement]);
  for (const row of rows) row.toggleAttribute("hidden", !shown.has(row));
  for (const group of all("#timeline :is(section, ol)")) {
    group.hidden = !group.querySelector("li:not([hidden])");
  }
  for (const [stop, its] of rowsOfStop) stop.ariaDisabled = its.every((row) => row.hidden);

  const counts = [fitting.length, rows.length].map((count) => count.toLocaleString("en"));
  byId("count").textContent = isFiltered() ? counts.join(" of ") : "";
  byId("nothing").hidden = fitting.length > 0;
  const isStopHidden = tabStops.get(byId("timeline"))?.parentElement.hidden;
  if (isStopHidden && fitting.length) makeTabStop(fitting[0].querySelector("a"));
}

byId("tools").addEventListener("input", () => {
  filter();
  if (isNarrow.matches) return;
  byId("timeline").scrollTop = 0;
  if (byId(chosen) && !byId("search").value) reveal(byId(chosen));
});

byId("tools").hidden = false;
byId("details").hidden = false;
choose(keyOf(location.hash));
