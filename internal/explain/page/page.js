// Shows one function at a time. Data reaches the document only as text.

const $ = (id) => document.getElementById(id);
const entries = JSON.parse($("data").textContent);
const panes = ["source", "ir", "assembly", "remarks"].map($);
let current; // the details of the function that is shown
let linked = -1; // the line of its source that is highlighted

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(text, source, mark = "", className = "") {
  const div = element("div", text, `row ${className}`);
  Object.assign(div.dataset, { source, mark });
  return div;
}

// Rows go in chunks, which the browser lays out only when they come into view.
function fill(pane, rows) {
  const chunks = [];
  for (let i = 0; i < rows.length; i += 200) {
    chunks.push(element("div", "", "chunk"));
    chunks.at(-1).append(...rows.slice(i, i + 200));
  }
  pane.replaceChildren(...chunks);
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).json();
}

function listFunctions() {
  const wanted = $("search").value.toLowerCase();
  const list = document.createDocumentFragment();
  entries.forEach(({ name, size, missed }, i) => {
    if (!name.toLowerCase().includes(wanted)) return;
    const option = new Option(missed ? `${name} (${missed})` : name, i);
    option.title = `${name}: ${size} bytes, ${missed} suggestions`;
    list.append(option);
  });
  $("functions").replaceChildren(list);
  $("functions").selectedIndex = 0;
}

async function showFunction() {
  const chosen = $("functions").value;
  if (chosen === "") return;
  const details = await unpack(entries[chosen].details);
  if ($("functions").value !== chosen) return;
  current = details;
  linked = -1;
  $("name").textContent = current.name;
  $("place").textContent = `${current.file}:${current.line}  ${current.outcome ?? ""}`;
  showCounts();
  fill($("source"), current.source.map(({ text, line }, i) => row(text, i, line, i < current.own ? "" : "foreign")));
  fill($("assembly"), current.assembly.map(({ t, s }) => row(t.replace("\t", " "), s, "", t.endsWith(":") ? "label" : "")));
  $("steps").replaceChildren(...current.steps.map(({ pass }, i) => new Option(`${i + 1}. ${pass}`, i)));
  $("steps").selectedIndex = current.steps.length - 1;
  showStep();
  showRemarks();
  for (const pane of panes) pane.scrollTo(0, 0);
}

function showCounts() {
  const line = (tag, cells) => {
    const tr = element("tr");
    tr.append(...cells.map((cell) => element(tag, cell)));
    return tr;
  };
  const levels = [["-O0", current.unoptimized], [current.level, current.optimized]].filter(([, counts]) => counts);
  $("counts").replaceChildren(
    line("th", ["", "instructions", "calls", "loops", "stack", "bytes"]),
    ...levels.map(([level, c]) => line("td", [level, c.instructions, c.calls, c.loops, c.stackAccesses, c.bytes])),
  );
}

function showRemarks() {
  const lines = new Map(current.source.map(({ file, line }, i) => [`${file}:${line}`, i]));
  const wanted = $("filter").value.toLowerCase();
  const rows = new Map();
  for (const r of current.remarks) {
    const kind = r.missed ? "missed" : "made";
    const text = `${r.missed ? "−" : "+"} ${r.text}${r.advice ? `; ${r.advice}` : ""}`;
    const source = lines.get(`${r.file}:${r.line}`);
    if ($(r.minor ? "minor" : kind).checked && `${text} ${r.name}`.toLowerCase().includes(wanted)) {
      rows.set(`${source}${text}`, row(text, source, r.line, kind));
    }
  }
  fill($("remarks"), [...rows.values()]);
}

function linesOf(step) {
  const { runs } = current.steps[step];
  const lines = [];
  for (let i = 0; i < runs.length; i += 2) {
    for (let n = 0; n < runs[i + 1]; n++) lines.push(runs[i] + n);
  }
  return lines;
}

// Lines are unique, so what two steps share is a longest increasing subsequence.
function commonLines(before, after) {
  const position = new Map(before.map((line, i) => [line, i]));
  const ends = [];
  for (const line of after.filter((line) => position.has(line))) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (position.get(ends[middle].line) < position.get(line)) low = middle + 1;
      else high = middle;
    }
    ends[low] = { line, previous: ends[low - 1] };
  }
  const common = new Set();
  for (let link = ends.at(-1); link; link = link.previous) common.add(link.line);
  return common;
}

function showStep() {
  const step = $("steps").selectedIndex;
  $("changes").textContent = current.steps[step]?.changes.join("; ") ?? "";
  if (step < 0) return fill($("ir"), []);
  const after = linesOf(step);
  if ($("graph").checked) return $("ir").replaceChildren(drawGraph(after.map((line) => current.ir[line])));
  const before = linesOf(Math.max(step - 1, 0));
  const common = commonLines(before, after);
  const rows = [];
  const add = (line, mark, kind) => {
    const { t, s } = current.ir[line];
    rows.push(row(t, s, mark, t.endsWith(":") ? `label ${kind}` : kind));
  };
  let old = 0;
  for (const line of after) {
    while (old < before.length && !common.has(before[old])) add(before[old++], "−", "removed");
    if (common.has(line)) add(before[old++], "", "");
    else add(line, "+", "added");
  }
  for (const line of before.slice(old)) add(line, "−", "removed");
  fill($("ir"), rows);
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// Blocks come in reverse postorder, so one pass puts each below all its forward predecessors.
function layOut(lines) {
  const blocks = new Map();
  let block;
  for (const line of lines) {
    if (line.t.endsWith(":")) blocks.set(line.t.slice(0, -1), block = { lines: [], rank: 0, order: blocks.size });
    block.lines.push(line);
  }
  const ranks = [];
  for (const b of blocks.values()) {
    b.successors = [...new Set(b.lines.at(-1).t.match(/(?<![@\w])b\d+\b/g))].map((name) => blocks.get(name)).filter(Boolean);
    for (const next of b.successors) if (next.order > b.order) next.rank = Math.max(next.rank, b.rank + 1);
    if (b.lines.length > 12) b.lines.splice(9, b.lines.length - 11, { t: `… ${b.lines.length - 11} more`, s: -1 });
    b.width = 12 + 6.7 * Math.min(40, Math.max(...b.lines.map(({ t }) => t.length)));
    b.height = 8 + 14 * b.lines.length;
    (ranks[b.rank] ??= []).push(b);
  }
  const widthOf = (rank) => rank.reduce((sum, b) => sum + b.width + 24, 0);
  const width = ranks.reduce((most, rank) => Math.max(most, widthOf(rank)), 0) + 80;
  let y = 10;
  for (const rank of ranks) {
    let x = (Math.min(width, Math.max(widthOf(rank) + 80, $("ir").clientWidth)) - widthOf(rank)) / 2 + 12;
    for (const b of rank) [b.x, b.y, x] = [x, y, x + b.width + 24];
    y += 30 + Math.max(...rank.map((b) => b.height));
  }
  return { blocks: [...blocks.values()], width, height: y };
}

// An edge to the next rank goes straight; a longer one passes on the left, and one that goes back on the right.
function edge(from, to) {
  const bottom = from.y + from.height;
  let d = `M${from.x + from.width / 2} ${bottom} L${to.x + to.width / 2} ${to.y}`;
  if (to.order <= from.order) {
    const side = Math.max(from.x + from.width, to.x + to.width) + 40;
    d = `M${from.x + from.width} ${bottom - 6} C${side} ${bottom} ${side} ${to.y} ${to.x + to.width} ${to.y + 8}`;
  } else if (to.rank > from.rank + 1) {
    d = `M${from.x} ${bottom - 6} C-10 ${bottom} -10 ${to.y} ${to.x} ${to.y + 8}`;
  }
  return shape("path", { d, class: to.order <= from.order ? "back" : "", "marker-end": "url(#arrow)" });
}

function drawGraph(lines) {
  const { blocks, width, height } = layOut(lines);
  const svg = shape("svg", { width, height, role: "img", "aria-label": "Control-flow graph" });
  const arrow = shape("marker", { id: "arrow", markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, orient: "auto" });
  arrow.append(shape("path", { d: "M0 1L8 4L0 7z" }));
  svg.append(arrow);
  for (const b of blocks) svg.append(...b.successors.map((next) => edge(b, next)));
  for (const { x, y, width, height, lines } of blocks) {
    svg.append(shape("rect", { x, y, width, height, rx: 4 }));
    svg.append(...lines.map(({ t, s }, i) => shape("text", { x: x + 6, y: y + 15 + 14 * i, "data-source": s }, t.slice(0, 40))));
  }
  return svg;
}

// Highlights all that came from a line of the source, and brings it into view in every pane but one.
function link(source, still) {
  linked = source;
  for (const node of document.querySelectorAll(".linked")) node.classList.remove("linked");
  for (const pane of source < 0 ? [] : panes) {
    const nodes = pane.querySelectorAll(`[data-source="${source}"]`);
    for (const node of nodes) node.classList.add("linked");
    const left = pane.scrollLeft;
    if (pane !== still) nodes[0]?.scrollIntoView({ block: "nearest" });
    pane.scrollLeft = left;
  }
}

function move(select, by) {
  if (!select.options[select.selectedIndex + by]) return;
  select.selectedIndex += by;
  select.dispatchEvent(new Event("change"));
}

const keys = {
  "/": () => $("search").focus(),
  j: () => move($("functions"), 1),
  k: () => move($("functions"), -1),
  "]": () => move($("steps"), 1),
  "[": () => move($("steps"), -1),
  g: () => $("graph").click(),
};

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !current) return;
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (target.type === "search") {
    if (key === "Enter" || key === "Escape") $("source").focus();
    else if (by && target === $("search")) move($("functions"), by);
    else return;
  } else if (by && (target === $("source") || target === document.body)) {
    link(Math.min(Math.max(linked + by, 0), current.source.length - 1));
  } else if (keys[key]) keys[key]();
  else return;
  event.preventDefault();
};

for (const pane of panes) {
  pane.onmousemove = ({ target }) => {
    const source = Number(target.dataset.source ?? linked);
    if (source !== linked) link(source, pane);
  };
}
$("search").oninput = () => (listFunctions(), showFunction());
$("functions").onchange = showFunction;
$("steps").onchange = $("graph").onchange = () => (showStep(), link(linked));
$("previous").onclick = keys["["];
$("next").onclick = keys["]"];
for (const id of ["made", "missed", "minor", "filter"]) $(id).oninput = showRemarks;
$("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};

listFunctions();
showFunction();
