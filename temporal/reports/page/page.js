"use strict";
// An event with the key "e3" has its row at #e3 and its word at #in-e3. A time has only the latter.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const keyOf = (hash) => hash.replace(/^#(in-)?/, "");
const placesOf = (key) => [byId(key), byId(`in-${key}`)].filter(Boolean);
const isModified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

const data = JSON.parse(byId("data").textContent); // script_data.py describes it
const isNarrow = matchMedia("(max-width: 999px)");
const rows = all("#timeline li");
const stops = all("#overview a");
let chosen = "";

// The reasons. The document's words only ever enter the page as text.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function sentence(parts) {
  const link = ([key, words]) => element("a", { href: `#${key}` }, words);
  return element("p", {}, ...parts.map((part) => (Array.isArray(part) ? link(part) : part)));
}

function deeper(title, lines) {
  return element("details", {}, element("summary", {}, title), ...lines);
}

function reason({ says, sure, formulas, steps }) {
  const item = element("li", {}, sentence(says));
  if (sure) item.append(element("small", {}, sure));
  const lines = data.formulas[formulas]?.map((line) => element("code", {}, line));
  if (lines) item.append(deeper("Formulas", lines));
  if (steps) item.append(deeper("Links", steps.map(sentence)));
  return item;
}

function showReasons(key) {
  const { date, order } = data.explanations[key];
  const word = byId(`in-${key}`) ?? byId(key).querySelector("mark");
  const labels = all(`#${key} :is(b, cite)`).flatMap((label) => [" ", label.cloneNode(true)]);
  const parts = [element("h2", {}, word.textContent, ...labels), element("ul", {}, ...date.map(reason))];
  if (order) parts.push(element("h3", {}, "Order"), element("ul", {}, ...order.map(reason)));
  byId("reasons").replaceChildren(...parts);
  byId("details").scrollTop = 0;
  byId("to-row").hidden = !byId(key);
  byId("spoken").textContent = parts[1].querySelector("p").textContent;
  const named = all("#reasons li > p a").flatMap((link) => placesOf(keyOf(link.hash)));
  for (const place of named) place.classList.add("named");
}

// The choice

function reveal(place) {
  place.closest("details")?.setAttribute("open", "");
  const { top } = place.getBoundingClientRect();
  place.scrollIntoView({ block: "nearest" });
  const isFar = Math.abs(place.getBoundingClientRect().top - top) > innerHeight / 4;
  if (isFar) place.scrollIntoView({ block: isNarrow.matches ? "start" : "center" });
}

// `from` is the place at which the reader chose it. Where the panes are stacked, that stays in view.
function choose(key, from) {
  for (const place of all("[aria-current], .named")) {
    place.removeAttribute("aria-current");
    place.classList.remove("named");
  }
  chosen = Object.hasOwn(data.explanations, key) ? key : "";
  document.body.classList.toggle("choosing", chosen !== "");
  byId("reasons").replaceChildren();
  byId("spoken").replaceChildren();
  const places = chosen ? placesOf(chosen) : [];
  for (const place of places) place.setAttribute("aria-current", "true");
  if (byId("search").value || byId("stated").checked) filter();
  if (!chosen) return;
  showReasons(chosen);
  places.forEach(makeTabStop);
  from?.scrollIntoView({ block: "nearest" });
  if (!isNarrow.matches) places.forEach(reveal);
  else if (!from) reveal(places[0]);
}

function go(key, from, how = "pushState") {
  choose(key, from);
  history[how](null, "", chosen ? `#${chosen}` : location.href.split("#")[0]);
}

function clear() {
  if (!chosen) return;
  if (byId("details").contains(document.activeElement)) placesOf(chosen)[0].focus({ preventScroll: true });
  go("");
}

function visit(place) {
  place.closest("details")?.setAttribute("open", "");
  place.focus({ preventScroll: true });
  reveal(place);
}

let pressed = null;
document.addEventListener("pointerdown", (event) => (pressed = event));
document.addEventListener("dragstart", (event) => event.target.href && event.preventDefault());
document.querySelector("main").addEventListener("click", (event) => {
  const link = event.target.closest("a") ?? event.target.closest("#timeline li")?.querySelector("a");
  if (!link || isModified(event)) return;
  event.preventDefault();
  const isSelecting = event.detail && pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > 8;
  if (isSelecting) return;
  const key = keyOf(link.hash);
  const isInReasons = byId("details").contains(link);
  (isInReasons ? byId("details") : link).focus({ preventScroll: true });
  if (isInReasons) go(key);
  else go(key === chosen ? "" : key, link);
});
byId("to-row").addEventListener("click", () => visit(placesOf(chosen)[0]));
byId("to-text").addEventListener("click", () => visit(placesOf(chosen).at(-1)));
byId("clear").addEventListener("click", clear);
addEventListener("hashchange", () => choose(keyOf(location.hash)));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !isModified(event) && event.target !== byId("search")) clear();
});

// The overview, the text and the timeline are one stop each for Tab, and arrows move within them.

const tabStops = new Map();
const paneOf = (item) => item.closest("#overview, #text, #timeline");

function makeTabStop(item) {
  tabStops.get(paneOf(item))?.setAttribute("tabindex", -1);
  tabStops.set(paneOf(item), item);
  item.tabIndex = 0;
}

for (const pane of all("#overview, #text, #timeline")) {
  const items = [...pane.querySelectorAll("a, summary")];
  if (!items.length) continue;
  for (const item of items) item.tabIndex = -1;
  makeTabStop(items[0]);
  pane.addEventListener("focusin", (event) => items.includes(event.target) && makeTabStop(event.target));
  pane.addEventListener("keydown", (event) => {
    const shown = items.filter((item) => !item.parentElement.hidden);
    const here = shown.indexOf(event.target);
    const places = { ArrowDown: here + 1, ArrowRight: here + 1, ArrowUp: here - 1, ArrowLeft: here - 1, Home: 0, End: shown.length - 1 };
    const next = shown[places[event.key]];
    if (!next || isModified(event)) return;
    event.preventDefault();
    visit(next);
    if (next.matches("main a")) go(keyOf(next.hash), next, "replaceState");
  });
}

// The search, the switch and the overview

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();
const searchedText = (row) => plain([...row.querySelectorAll(":is(a, p) > span, b, cite, em, i, strong")].map((part) => part.textContent).join(" "));
const rowsOfStop = new Map();
let firstRow = 0;
for (const stop of stops) {
  rowsOfStop.set(stop, rows.slice(firstRow, (firstRow += Number(stop.dataset.rows))));
  stop.addEventListener("click", (event) => {
    if (isModified(event)) return;
    event.preventDefault();
    const link = rowsOfStop.get(stop).find((row) => !row.hidden)?.querySelector("a");
    link?.scrollIntoView();
    link?.focus({ preventScroll: true });
  });
}

// The chosen event's row is never hidden.
let rowTexts = null;
function filter() {
  rowTexts ??= rows.map(searchedText);
  const words = plain(byId("search").value).match(/"[^"]+"|[^\s"]+/g)?.map((word) => word.replaceAll('"', "")) ?? [];
  const isStatedOnly = byId("stated").checked;
  const chosenRow = byId(chosen)?.closest("li");
  let count = 0;
  rows.forEach((row, number) => {
    const isFound = words.every((word) => rowTexts[number].includes(word));
    const fits = isFound && (!isStatedOnly || row.matches(".stated, .corrected"));
    row.toggleAttribute("hidden", !fits && row !== chosenRow);
    count += fits;
  });
  for (const group of all("#timeline :is(section, ol)")) group.hidden = !group.querySelector("li:not([hidden])");
  for (const stop of stops) stop.ariaDisabled = rowsOfStop.get(stop).every((row) => row.hidden);
  const [some, total] = [count, rows.length].map((number) => number.toLocaleString("en"));
  byId("count").textContent = words.length || isStatedOnly ? `${some} of ${total}` : "";
  byId("nothing").hidden = count > 0;
  const first = document.querySelector("#timeline li:not([hidden]) a");
  if (first && tabStops.get(byId("timeline")).parentElement.hidden) makeTabStop(first);
}

byId("tools").addEventListener("input", () => {
  filter();
  if (!isNarrow.matches) byId("timeline").scrollTop = 0;
  if (!isNarrow.matches && byId(chosen) && !byId("search").value) reveal(byId(chosen));
});
byId("tools").hidden = byId("details").hidden = false;
choose(keyOf(location.hash));
