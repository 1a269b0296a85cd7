// Draws the flame graph anew from the tree in the file's metadata, at the size of the window.
// Text from the recording only ever becomes textContent.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const WIDE_CHARACTER = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

const root = document.documentElement;
const all = (tag) => Array.from(document.querySelectorAll(`tree > ${tag}`));
const attributesOf = (element) => Object.fromEntries(Array.from(element.attributes, (a) => [a.name, a.value]));
const settings = attributesOf(all("settings")[0]);
const labels = all("label").map(attributesOf);
const [margin, rowHeight, textInset, cellWidth] =
  ["margin", "rowHeight", "textInset", "cellWidth"].map((name) => Number(settings[name]));

// In preorder: a node's descendants lie between it and its `end`. `start` is the cost to its left, and `free`
// is where its next child would start. In a comparison, `cost` only gives the width.
function readNodes() {
  const nodes = [];
  const path = [];
  for (const element of all("nodes")) {
    for (const line of element.textContent.trim().split("\n")) {
      const [depth, label, isInlined, cost, count, before, after, kind, shade] = line.split(" ").map(Number);
      while (path.length > depth) path.pop().end = nodes.length;
      const parent = path[depth - 1];
      const start = parent ? parent.free : 0;
      const node = { id: nodes.length, end: 0, parent, depth, label: labels[label], isInlined, cost, count, start, free: start };
      if (settings.compares) Object.assign(node, { before, after, kind, shade });
      if (parent) parent.free += cost;
      nodes.push(node);
      path.push(node);
    }
  }
  for (const node of path) node.end = nodes.length;
  return nodes;
}

const nodes = readNodes();
let focused = nodes[0];
let isSearching = false;

function add(parent, namespace, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(namespace, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const fill = (format, text) => format.replace("%s", () => text);
const whole = new Intl.NumberFormat();
const threeDigits = new Intl.NumberFormat(undefined, { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const oneDecimal = new Intl.NumberFormat(undefined, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const oneDigit = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 1 });

function formatCost(cost) {
  if (settings.unit !== undefined) return `${whole.format(cost)} ${settings.unit}`;
  const units = ["ns", "µs", "ms", "s"];
  let unit = 0;
  for (; cost >= 999.5 && unit < units.length - 1; unit++) cost /= 1000;
  return `${unit > 0 && cost < 100 ? threeDigits.format(cost) : whole.format(Math.round(cost))} ${units[unit]}`;
}

function formatShare(cost, of) {
  const percent = (100 * cost) / of.cost;
  return `${(percent > 0 && percent < 0.1 ? oneDigit : oneDecimal).format(percent)} %`;
}

// The first line is in the measure that is compared, and the second in the other.
function describeChange({ before, after, kind }) {
  const shares = [before / nodes[0].before, after / nodes[0].after].map((share) => 100 * share);
  const byShares = settings.compares === "shares";
  const amount = byShares ? shares[1] - shares[0] : after - before;
  const sign = amount > 0 ? "+" : amount < 0 ? "−" : "";
  const change = byShares ? fill(settings.points, sign + oneDecimal.format(Math.abs(amount))) : sign + formatCost(Math.abs(amount));
  const remark = settings[["new", "noise", "gone"].find((name) => Number(settings[`${name}Kind`]) === kind)];
  const sides = [shares.map((share) => `${oneDecimal.format(share)} %`), [before, after].map(formatCost)].map((pair) => pair.join(" → "));
  if (!byShares) sides.reverse();
  return [[sides[0], change, remark].filter(Boolean).join(" · "), sides[1]];
}

function formatCosts({ cost, count }) {
  const counted = fill(count === 1 ? settings.one : settings.many, whole.format(count));
  return [formatCost(cost), formatShare(cost, nodes[0]), counted].join(" · ");
}

function describe(node) {
  const { name, binary } = node.label;
  const costs = settings.compares ? describeChange(node) : [formatCosts(node)];
  return [name, binary && (node.isInlined ? fill(settings.inlined, binary) : binary), ...costs].filter(Boolean);
}

function fit(text, width) {
  const nCells = Math.floor((width - 2 * textInset) / cellWidth);
  let kept = "";
  let nUsed = 0;
  for (const character of text) {
    nUsed += WIDE_CHARACTER.test(character) ? 2 : 1;
    if (nUsed > nCells) return nCells < 3 ? "" : `${kept}…`;
    if (nUsed < nCells) kept += character;
  }
  return text;
}

// Ancestors have the whole width, and what is narrower than a pixel is left out.
function layOut(width) {
  const placed = [];
  const scale = width / focused.cost;
  for (let node = focused.parent; node; node = node.parent) placed.push({ node, x: margin, width });
  for (let i = focused.id; i < focused.end; ) {
    const node = nodes[i];
    const isSeen = node.cost * scale >= 1;
    if (isSeen) placed.push({ node, x: margin + (node.start - focused.start) * scale, width: node.cost * scale });
    i = isSeen ? i + 1 : node.end;
  }
  return placed;
}

const boxes = document.getElementById("boxes");
const live = add(add(root, SVG, "foreignObject", { width: "100%", height: "100%" }), HTML, "div", { id: "live" });
const controls = add(live, HTML, "div", { id: "controls", style: `height: ${settings.headerHeight}px` });
const query = add(controls, HTML, "input", { type: "search", placeholder: settings.search, "aria-label": settings.search, spellcheck: false });
const resetButton = add(controls, HTML, "button", {}, settings.reset);
const matched = add(controls, HTML, "output", { id: "matched" });
const scroller = add(live, HTML, "div", { id: "scroller" });
const graph = add(scroller, SVG, "svg", { width: "100%" });
const statusLine = add(live, HTML, "div", { id: "status" });

function highlight() {
  for (const box of boxes.children) {
    const node = nodes[box.dataset.node];
    box.classList.toggle("match", node.label.isMatch);
    box.classList.toggle("faint", isSearching ? !node.label.isMatch : node.depth < focused.depth);
  }
}

function draw() {
  const placed = layOut(Math.max(scroller.clientWidth - 2 * margin, 1));
  const height = rowHeight * placed.reduce((nRows, { node }) => Math.max(nRows, node.depth + 1), 0);
  boxes.replaceChildren();
  for (const { node, x, width } of placed) {
    const { name, caption = name } = node.label;
    const { kind = node.isInlined ? settings.inlinedKind : node.label.kind, shade = node.label.shade } = node;
    const y = height - (node.depth + 1) * rowHeight;
    const box = add(boxes, SVG, "g", { class: `k${kind} s${shade}`, "data-node": node.id });
    const text = fit(caption, width);
    add(box, SVG, "title", {}, describe(node).join("\n"));
    add(box, SVG, "rect", { x, y, width, height: rowHeight - 1, rx: 2 });
    if (text) add(box, SVG, "text", { x: x + textInset, y: y + rowHeight - 6 }, text);
  }
  graph.setAttribute("height", height);
}

// A sample counts once, however many of its frames match.
function sumMatches(top) {
  const sum = { cost: 0, count: 0, before: 0, after: 0 };
  for (let node = top; node; node = node.parent) if (node.label.isMatch) return top;
  for (let i = top.id; i < top.end; i = nodes[i].label.isMatch ? nodes[i].end : i + 1) {
    if (nodes[i].label.isMatch) for (const figure in sum) sum[figure] += nodes[i][figure] ?? 0;
  }
  return sum;
}

// Null if it is a bad pattern.
function makeMatcher(text) {
  const pattern = /^\/(.+)\/$/.exec(text);
  if (!pattern) return (name) => name.toLowerCase().includes(text.toLowerCase());
  try {
    const expression = new RegExp(pattern[1]);
    return (name) => expression.test(name);
  } catch {
    return null;
  }
}

function search() {
  const matches = makeMatcher(query.value);
  isSearching = query.value !== "" && matches !== null;
  // The window's search has rules of its own, so the file holds what that one found.
  const isFound = (label) => (query.value === settings.query ? "found" in label : matches(label.name));
  labels.forEach((label, i) => (label.isMatch = isSearching && i > 0 && isFound(label)));
  matched.textContent = matches ? "" : settings.badPattern;
  if (isSearching) {
    const parts = [settings.compares ? describeChange(sumMatches(nodes[0]))[0] : formatCosts(sumMatches(nodes[0]))];
    if (focused.parent && !settings.compares) parts.push(fill(settings.ofFocus, formatShare(sumMatches(focused).cost, focused)));
    matched.textContent = fill(settings.matched, parts.join(" · "));
  }
  resetButton.disabled = !focused.parent && query.value === "";
  highlight();
}

function widen(node) {
  focused = node;
  draw();
  search();
}

function reset() {
  query.value = "";
  widen(nodes[0]);
}

function showStatus(node) {
  statusLine.replaceChildren();
  for (const text of node ? describe(node) : [settings.hint]) add(statusLine, HTML, "span", {}, text);
}

const nodeAt = (event) => nodes[event.target.closest("[data-node]")?.dataset.node];
boxes.addEventListener("click", (event) => widen(nodeAt(event)));
live.addEventListener("mouseover", (event) => showStatus(nodeAt(event)));
query.addEventListener("input", search);
resetButton.addEventListener("click", reset);
window.addEventListener("resize", () => widen(focused));
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    reset();
  } else if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    query.focus();
    query.select();
  }
});

root.removeAttribute("viewBox");
root.setAttribute("width", "100%");
root.setAttribute("height", "100%");
for (const note of document.querySelectorAll(".note")) note.remove();
graph.appendChild(boxes);
showStatus();
query.value = settings.query ?? "";
widen(nodes[settings.widened ?? 0]);
