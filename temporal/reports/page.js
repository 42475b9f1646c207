
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const details = document.getElementById("details");
const welcome = details.firstElementChild;
const buttons = [...document.querySelectorAll("button[data-id]")];
const phrases = { BEFORE: "is before", AFTER: "is after", IS_INCLUDED: "is within", SIMULTANEOUS: "is simultaneous with", OVERLAP: "overlaps" };
const plain = (label) => phrases[label] ?? label.toLowerCase().replace(/[_-]/g, " ");

// The document's words only ever enter the page as text.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function describe(link, id) {
  const side = link.ends.indexOf(id);
  const [source, target] = link.ends.map((end) => data.names[end]);
  const confidence = link.confidence === null ? "" : `${Math.round(100 * link.confidence)}% sure`;
  const other = element("b", "", data.names[link.ends[1 - side]]);
  const summary = element("summary", "", `${plain(link.labels[side])} `, other, element("span", "when", confidence));
  const why = link.reasons.map(([weight, formula]) => element("p", "", `${weight}  ${formula}`));
  if (link.through) {
    const [first, middle, second] = link.through;
    const chain = `“${source}” ${plain(first)} “${data.names[middle]}”, which ${plain(second)} “${target}”`;
    why.unshift(element("p", "through", `It follows because ${chain}.`));
  }
  if (!why.length) why.push(element("p", "through", "The other links and the dates decide it."));
  return element("details", "", summary, ...why);
}

function choose(id, from) {
  const links = data.links.filter((link) => link.ends.includes(id));
  links.sort((one, other) => other.confidence - one.confidence);
  const linked = new Set(links.flatMap((link) => link.ends));
  document.body.classList.toggle("choosing", id !== null);
  for (const button of buttons) {
    const chosen = button.dataset.id === id;
    button.setAttribute("aria-pressed", chosen);
    button.classList.toggle("linked", !chosen && linked.has(button.dataset.id));
    if (chosen && button !== from) button.scrollIntoView({ block: "nearest" });
  }
  for (const arc of document.querySelectorAll("path")) {
    arc.classList.toggle("linked", arc.dataset.source === id || arc.dataset.target === id);
  }
  if (id === null) return details.replaceChildren(welcome);
  const rows = links.map((link) => describe(link, id));
  if (rows.length) rows[0].open = true;
  else rows.push(element("p", "hint", "Nothing definite links it to another event or time."));
  details.replaceChildren(element("h2", "", data.names[id]), element("p", "hint", data.notes[id]), ...rows);
  details.scrollTop = 0;
}

// Each pane is one stop for Tab, and the arrow keys move within it.
for (const pane of document.querySelectorAll("section")) {
  const own = buttons.filter((button) => pane.contains(button));
  const go = (button) => {
    for (const other of own) other.tabIndex = other === button ? 0 : -1;
    button.focus();
    choose(button.dataset.id, button);
  };
  if (own.length) own[0].tabIndex = 0;
  for (const button of own) button.addEventListener("click", () => go(button));
  pane.addEventListener("keydown", (event) => {
    const here = own.indexOf(event.target);
    const places = { ArrowDown: here + 1, ArrowRight: here + 1, ArrowUp: here - 1, ArrowLeft: here - 1, Home: 0, End: own.length - 1 };
    if (!own[places[event.key]]) return;
    event.preventDefault();
    go(own[places[event.key]]);
  });
}
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
