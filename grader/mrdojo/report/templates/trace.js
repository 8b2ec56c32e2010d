const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const phases = all("main section"), tabs = all("nav .phase"), keys = all("#keys button");
const steps = all("nav .step");
// A row's sources are given by their places in this list, and always come before it.
const rows = all("tr[data-sources]");
const sourcesOf = new Map(rows.map((row) => [row, JSON.parse(row.dataset.sources).map((n) => rows[n])]));
// Inside a notebook's frame, the page has no address of its own to keep its place in.
const hasAddress = location.protocol !== "about:";

let current = 0;
let followed = ""; // "", "trail", or the like of "key-3" and "row-12"

function followedRows() {
  const [kind, number] = followed.split("-");
  if (kind === "trail") return all("tr.start");
  if (kind === "key") return rows.filter((row) => row.dataset.key === number);
  return kind === "row" && rows[number] ? [rows[number]] : [];
}

// Some rows, all that they were made from, and all that was made from them.
function trailOf(start) {
  const before = new Set(start), after = new Set(start);
  for (const row of before) sourcesOf.get(row).forEach((source) => before.add(source));
  for (const row of rows) {
    if (sourcesOf.get(row).some((source) => after.has(source))) after.add(row);
  }
  return new Set([...before, ...after]);
}

// Scrolls only the element's own panel: scrollIntoView would move a notebook too.
function reveal(element, panel) {
  if (!element) return;
  const inner = element.getBoundingClientRect(), outer = panel.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    panel.scrollTop += inner.top - outer.top - outer.height / 4;
  }
  if (inner.left < outer.left || inner.right > outer.right) {
    panel.scrollLeft += inner.left - outer.left - outer.width / 4;
  }
}

function hasAnotherKey(row) {
  const [kind, number] = followed.split("-");
  if (kind !== "key" || row.dataset.key === number || phases[0].contains(row)) return false;
  return row.querySelector(".key").textContent !== keys[number].textContent;
}

function drawTrail() {
  const trail = trailOf(followedRows());
  one("main").classList.toggle("following", trail.size > 0);
  for (const row of rows) {
    row.classList.toggle("lit", trail.has(row) && !hasAnotherKey(row));
    row.classList.toggle("linked", trail.has(row) && hasAnotherKey(row));
  }
  one("#legend").hidden = !one("tr.linked");
  keys.forEach((key, number) => key.setAttribute("aria-pressed", followed === `key-${number}`));
  reveal(one('#keys [aria-pressed="true"]'), one("#keys"));
}

function drawPhases() {
  const across = innerWidth < 620 ? 1 : innerWidth < 800 ? 2 : 3;
  const width = phases[current].matches(".answer") ? 2 : 1;
  const first = Math.min(current, current - across + width);
  one("main").style.setProperty("--across", across);
  one("#caption").textContent = phases[current].dataset.caption;
  phases.forEach((phase, number) => {
    phase.hidden = number < first || number > current;
    phase.classList.toggle("current", number === current);
    tabs[number].setAttribute("aria-current", number === current ? "step" : "false");
    // Of a long job's other steps, only the names are listed.
    const isElsewhere = steps.length > 2 && tabs[number].dataset.turn !== tabs[current].dataset.turn;
    tabs[number].hidden = isElsewhere && !tabs[number].matches(".faulty") && !phase.matches(".answer");
  });
  // A button that is really disabled would lose the keyboard's focus.
  one("#back").setAttribute("aria-disabled", current === 0);
  one("#next").setAttribute("aria-disabled", current === phases.length - 1);
  reveal(tabs[current], one("nav"));
  for (const panel of all("section:not([hidden]) .boxes")) {
    const inOrderOfInterest = [".error", ".marked.lit", ".lit", ".linked"];
    reveal(inOrderOfInterest.map((kind) => panel.querySelector(kind)).find(Boolean), panel);
  }
}

function show(phase, toFollow = followed) {
  current = Math.max(0, Math.min(phase, phases.length - 1));
  followed = toFollow;
  drawTrail();
  drawPhases();
  if (hasAddress) history.replaceState(null, "", `#phase=${current + 1}&follow=${followed}`);
}

function showWhatTheAddressSays() {
  const place = new URLSearchParams(location.hash.slice(1));
  show((parseInt(place.get("phase")) || 1) - 1, place.get("follow") ?? "trail");
}

function toggle(toFollow) {
  show(current, toFollow === followed ? "" : toFollow);
}

function followKey(distance) {
  const now = keys.findIndex((key) => key.getAttribute("aria-pressed") === "true");
  const next = now < 0 && distance < 0 ? keys.length - 1 : now + distance;
  show(current, keys[next] ? `key-${next}` : "");
}

const actions = {
  ArrowRight: () => show(current + 1),
  ArrowLeft: () => show(current - 1),
  PageDown: () => show(current + 1), // What a presenter's remote sends.
  PageUp: () => show(current - 1),
  Home: () => show(0),
  End: () => show(phases.length),
  ArrowDown: () => followKey(1),
  ArrowUp: () => followKey(-1),
  Escape: () => show(current, ""),
};
addEventListener("keydown", (event) => {
  if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[event.key]();
});
addEventListener("resize", drawPhases);
addEventListener("hashchange", showWhatTheAddressSays);
one("#back").onclick = actions.ArrowLeft;
one("#next").onclick = actions.ArrowRight;
one("#trail button")?.addEventListener("click", () => show(phases.indexOf(one("section.first-look")), "trail"));
tabs.forEach((tab, number) => (tab.onclick = () => show(number)));
steps.forEach((step) => (step.onclick = () => show(Number(step.dataset.first))));
keys.forEach((key, number) => (key.onclick = () => toggle(`key-${number}`)));
rows.forEach((row, number) => {
  row.onclick = () => toggle(row.dataset.key ? `key-${row.dataset.key}` : `row-${number}`);
  row.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    row.click();
  };
});
showWhatTheAddressSays();
