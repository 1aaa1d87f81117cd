// The controls, and the one state that everything is drawn from.

const MOST_TOUCHES_LISTED = 40;

const scene = JSON.parse(document.getElementById("scene").textContent);
const part = (id) => document.getElementById(id);
const launches = new Map(); // Each is read when it is first shown.

const now = {
  launch: null,
  views: [],
  step: null,
  warp: null, // Null for all of the block's warps.
  sight: null,
  selected: null, // An array and a cell.
};

const options = (entries) => entries.map(([value, text]) => element("option", { value }, text));
const controlsStay = () => getComputedStyle(part("controls")).position === "sticky";

// The steps that the buttons go through.
function route() {
  const steps = now.launch.stepsByBlock.get(now.step.block);
  return steps.filter((step) => now.warp === null || step.kind !== "line" || step.warp === now.warp);
}

function openLaunch(number) {
  if (!launches.has(number)) launches.set(number, new Launch(scene.launches[number]));
  const launch = launches.get(number);
  if (launch === now.launch) return;
  const views = launch.arrays.map((array) => new ArrayView(launch, array, select));
  Object.assign(now, { launch, views, step: launch.steps[0], warp: null, sight: null, selected: null });
  part("launch").value = number;
  const blocks = [...launch.stepsByBlock.keys()].sort((a, b) => a - b);
  part("block").replaceChildren(...options(blocks.map((block) => [block, `block ${coordinates(block, launch.grid)}`])));
  part("warp").replaceChildren(...options([["", "all warps"], ...range(launch.warps).map((warp) => [warp, `warp ${warp}`])]));
  part("warps").replaceChildren(...range(launch.warps).map((warp) => {
    const button = element("button", { title: "Follow only this warp" });
    button.addEventListener("click", () => follow(now.warp === warp ? null : warp));
    return button;
  }));
  arrange(null);
}

function arrange(first) {
  const rank = ({ array }) => (array === first ? 0 : array.space === "shared" ? 1 : 2);
  part("arrays").replaceChildren(...now.views.toSorted((a, b) => rank(a) - rank(b)).map((view) => view.section));
}

function goTo(step) {
  now.step = step;
  if (step.kind === "line" && step.warp !== now.warp) now.warp = null;
  draw();
}

function follow(warp) {
  now.warp = warp;
  const steps = route();
  const own = steps.filter(({ kind }) => kind === "line");
  const like = own.find(({ line, accesses }) => line === now.step.line && accesses.length >= now.step.accesses.length);
  goTo(steps.includes(now.step) ? now.step : like ?? steps[0]);
}

function select(array, cell) {
  now.selected = { array, cell };
  draw();
}

function markedCell() {
  if (!now.sight || now.sight.array === null) return null;
  const array = now.launch.arrays[now.sight.array];
  const isElsewhere = array.space === "shared" && now.launch.steps[now.sight.step].block !== now.step.block;
  return isElsewhere ? null : { array, cell: Math.floor(now.sight.offset / array.elementBytes) };
}

function showSight(sight, scrolls = true) {
  openLaunch(sight.launch);
  Object.assign(now, { sight, warp: null, step: now.launch.steps[sight.step] });
  now.selected = markedCell();
  const involved = now.selected ? [now.selected.array] : now.step.touches.map(({ array }) => array);
  arrange(involved[0]);
  part("hardware").open = Boolean(sight.words);
  draw();
  if (!scrolls) return;
  const cell = part("arrays").querySelector(".marked") ?? part("arrays").querySelector(".load, .store");
  cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function destination(direction, toBarrier) {
  const ahead = route().filter(({ index }) => Math.sign(index - now.step.index) === direction);
  if (direction < 0) ahead.reverse();
  return toBarrier ? ahead.find(({ kind }) => kind !== "line") ?? ahead.at(-1) : ahead[0];
}

function move(direction, toBarrier) {
  goTo(destination(direction, toBarrier) ?? now.step);
  bringIntoView();
}

// Only where the controls stay on the screen, and only if none of the step's cells can be seen.
function bringIntoView() {
  if (!controlsStay()) return;
  const [top, bottom] = [part("controls").getBoundingClientRect().bottom, part("closer").getBoundingClientRect().top];
  const cells = [...part("arrays").querySelectorAll(".load, .store, .atomic")];
  const isSeen = (box) => box.top >= top && box.bottom <= bottom;
  if (!cells.some((cell) => isSeen(cell.getBoundingClientRect()))) {
    cells[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

const MOVES = { "barrier-back": [-1, true], "line-back": [-1, false], "line-on": [1, false], "barrier-on": [1, true] };

function drawControls() {
  const steps = route();
  part("block").value = now.step.block;
  part("warp").value = now.warp ?? "";
  Object.assign(part("position"), { max: steps.length - 1, value: steps.indexOf(now.step) });
  for (const [id, how] of Object.entries(MOVES)) part(id).ariaDisabled = String(!destination(...how));
  part("story").textContent = story(now.launch, now.step);
}

function drawSource() {
  const source = part("source");
  source.querySelector(".here")?.classList.remove("here");
  const line = source.querySelectorAll(".listing")[now.step.file].querySelector(`[data-line="${now.step.line}"]`);
  if (!line) return;
  line.classList.add("here");
  const top = line.offsetTop - source.scrollTop;
  if (top < 0 || top > source.clientHeight - 100) source.scrollTop = line.offsetTop - source.clientHeight / 3;
}

function drawWarps() {
  const { launch, step } = now;
  const latest = new Map();
  for (const each of launch.stepsByBlock.get(step.block)) {
    if (each.kind === "line" && each.index <= step.index) latest.set(each.warp, each.line);
  }
  [...part("warps").children].forEach((button, warp) => {
    const state = step.kind === "end" ? "done" : latest.has(warp) ? `line ${latest.get(warp)}` : "to come";
    button.textContent = `warp ${warp}: ${state}`;
    button.ariaCurrent = String(step.kind === "line" && step.warp === warp);
    button.ariaPressed = String(now.warp === warp);
  });
}

function parties() {
  return (now.sight?.parties ?? []).map(({ step, lane }) => {
    const { block, warp } = now.launch.steps[step];
    return { step, block, warp, thread: warp * WARP_SIZE + lane };
  });
}

// The warp that runs now, and those of the threads that the finding names.
function drawThreads() {
  const { launch, step } = now;
  const named = parties();
  const running = step.kind === "line" ? [step] : [];
  const warps = new Map([...named, ...running].map((each) => [[each.block, each.warp].join(), each]));
  const lines = [...warps.values()].map(({ block, warp }) => {
    const threads = range(Math.min(WARP_SIZE, launch.threads - warp * WARP_SIZE), warp * WARP_SIZE);
    const isRunning = running.some((each) => each.block === block && each.warp === warp);
    const boxes = threads.map((thread, lane) => {
      const isNamed = named.some((party) => party.block === block && party.thread === thread);
      const style = isNamed ? "marked" : isRunning && (step.lanes >>> lane) & 1 ? "active" : "idle";
      const title = `thread ${coordinates(thread, launch.block)} of block ${coordinates(block, launch.grid)}, lane ${lane}`;
      return element("span", { class: `cell ${style}`, title }, String(thread));
    });
    return lineOfCells(block === step.block ? `warp ${warp}` : `block ${block}`, boxes);
  });
  part("threads").replaceChildren(...lines);
}

function drawCell() {
  if (!now.selected) {
    part("cell").replaceChildren(element("p", { class: "faint" }, "Click a cell to see who wrote it and who read it."));
    return;
  }
  const { launch, step, selected: { array, cell } } = now;
  const history = launch.history(array, cell, step.block);
  const named = parties();
  const isNamed = (touch) => named.some((party) => party.step === touch.step.index && party.thread === touch.thread);
  const listed = history.filter((touch, nth) => nth < MOST_TOUCHES_LISTED || isNamed(touch));
  const items = listed.map((touch) => {
    const button = element("button", { class: isNamed(touch) ? "involved" : "" }, touchWords(launch, touch, step));
    button.addEventListener("click", () => {
      goTo(touch.step);
      part("cell").querySelectorAll("button")[listed.indexOf(touch)]?.focus();
    });
    return element("li", {}, button);
  });
  if (listed.length < history.length) items.push(element("li", {}, `and ${history.length - listed.length} more`));
  const heading = element("p", {}, element("strong", {}, cellWords(launch, array, cell, step)));
  if (!history.length) heading.append(" No recorded thread of this launch touches it.");
  const [one, other] = history.filter(isNamed).map((touch) => touch.step);
  if (other) heading.append(" ", whatLiesBetween(launch, one, other));
  part("cell").replaceChildren(heading, element("ul", {}, ...items));
}

function whatLiesBetween(launch, one, other) {
  if (one.block !== other.block) return "The two threads in bold are in different blocks, which may run in either order.";
  const between = launch.steps.slice(one.index, other.index);
  const hasBarrier = between.some(({ kind, block }) => kind === "barrier" && block === one.block);
  return hasBarrier ? "" : "No barrier lies between the two accesses in bold. This run shows one order, and another run may take the other.";
}

// From each thread that the finding names to its cell.
function drawWires() {
  const cell = part("arrays").querySelector(".marked");
  const origin = part("drawing").getBoundingClientRect();
  const wires = [...part("threads").querySelectorAll(".marked")].filter(() => cell).map((thread) => {
    const [from, to] = [thread.getBoundingClientRect(), cell.getBoundingClientRect()];
    const wire = document.createElementNS(part("wires").namespaceURI, "line");
    const ends = {
      x1: from.left + from.width / 2 - origin.left, y1: from.bottom - origin.top,
      x2: to.left + to.width / 2 - origin.left, y2: to.top - origin.top,
    };
    for (const [name, value] of Object.entries(ends)) wire.setAttribute(name, value);
    return wire;
  });
  part("wires").replaceChildren(...wires);
}

function draw() {
  const { launch, step, selected } = now;
  drawControls();
  drawWarps();
  drawThreads();
  drawCell();
  part("lanes").replaceChildren(...drawLanes(launch, step));
  const touches = launch.touchesShownAt(step, now.warp);
  const marked = markedCell();
  for (const view of now.views) {
    const cellOf = (place) => (place?.array === view.array ? place.cell : null);
    view.draw(step, touches, cellOf(marked), cellOf(selected));
  }
  drawSource();
  drawWires();
}

function connectControls() {
  part("launch").replaceChildren(...options(scene.launches.map(({ kernel, grid, block }, number) =>
    [number, `${scene.launches.length > 1 ? `${number + 1}. ` : ""}${kernel}<<<${extents(grid)}, ${extents(block)}>>>`])));
  part("launch").addEventListener("change", ({ target }) => {
    openLaunch(Number(target.value));
    draw();
  });
  part("block").addEventListener("change", ({ target }) => goTo(now.launch.stepsByBlock.get(Number(target.value))[0]));
  part("warp").addEventListener("change", ({ target }) => follow(target.value === "" ? null : Number(target.value)));
  part("position").addEventListener("input", ({ target }) => goTo(route()[target.value]));
  for (const [id, how] of Object.entries(MOVES)) part(id).addEventListener("click", () => move(...how));
  for (const button of document.querySelectorAll("[data-sight]")) {
    button.addEventListener("click", () => {
      showSight(scene.sights[button.dataset.sight]);
    });
  }
  document.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey || event.target.matches("input, select")) return;
    event.preventDefault();
    move(direction, event.shiftKey);
  });
  window.addEventListener("resize", drawWires);
  part("drawing").addEventListener("scroll", drawWires, true);
}

connectControls();
const firstSight = scene.sights.find(Boolean);
if (firstSight) {
  showSight(firstSight, controlsStay());
} else {
  openLaunch(0);
  const steps = now.launch.stepsByBlock.get(Number(part("block").options[0].value));
  const first = steps.find(({ accesses }) => accesses.length) ?? steps[0];
  arrange(first.touches[0]?.array);
  goTo(first);
}
