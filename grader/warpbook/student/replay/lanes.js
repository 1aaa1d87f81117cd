// Draws one warp's access against the hardware that serves it: sectors, or banks.

const SECTOR_BYTES = 32;
const BANKS = 32;
const WORD_BYTES = 4;
const DEEPEST_DRAWN = 5;

function offsetsByThread(step, access) {
  return lanesOf(access.lanes).map((lane, nth) => [step.warp * WARP_SIZE + lane, access.offsets[nth]]);
}

function drawSectors(step, access) {
  const sectors = new Map();
  for (const use of offsetsByThread(step, access)) {
    listIn(sectors, Math.floor(use[1] / SECTOR_BYTES)).push(use);
  }
  const share = (bytes) => `${(100 * bytes) / SECTOR_BYTES}%`;
  const boxes = [...sectors].sort(([a], [b]) => a - b).map(([, uses]) => {
    const used = uses.map(([, offset]) =>
      element("i", { style: `left: ${share(offset % SECTOR_BYTES)}; width: ${share(access.bytes)}` }));
    const threads = uses.length > 1 ? `${uses[0][0]}…${uses.at(-1)[0]}` : String(uses[0][0]);
    return element("div", { class: "sector" }, element("div", {}, ...used), threads);
  });
  const wanted = new Set(access.offsets).size * access.bytes;
  return [
    `${counted(sectors.size, "sector")} of ${SECTOR_BYTES} bytes. The threads use ${wanted} of those ${sectors.size * SECTOR_BYTES} bytes, drawn solid.`,
    element("div", { class: "sectors" }, ...boxes),
  ];
}

function drawBanks(step, access, array) {
  const words = new Map();
  for (const [thread, offset] of offsetsByThread(step, access)) {
    for (let part = 0; part < access.bytes; part += WORD_BYTES) {
      listIn(words, Math.floor((array.sharedOffset + offset + part) / WORD_BYTES)).push(thread);
    }
  }
  const queues = range(BANKS).map(() => []);
  for (const [word, threads] of words) queues[word % BANKS].push(threads);
  const depth = Math.max(...queues.map((queue) => queue.length));
  const conflicts = access.passes > access.leastPasses;
  const box = (style, text = "") => element("span", { class: `cell ${style}` }, text);
  const lines = range(Math.min(depth, DEEPEST_DRAWN)).map((turn) =>
    lineOfCells(`turn ${turn + 1}`, queues.map((queue) => {
      if (turn >= queue.length) return box("");
      const style = conflicts && turn >= access.leastPasses ? "conflict" : "active";
      return box(style, `${queue[turn][0]}${queue[turn].length > 1 ? "+" : ""}`);
    })));
  if (depth > DEEPEST_DRAWN) {
    lines.push(lineOfCells("more", queues.map(({ length }) =>
      box("heading", length > DEEPEST_DRAWN ? `+${length - DEEPEST_DRAWN}` : ""))));
  }
  const banks = lineOfCells("bank", range(BANKS).map((bank) => box("heading", String(bank))));
  const busiest = queues.findIndex((queue) => queue.length === depth);
  const caption = conflicts
    ? `a bank conflict. ${depth} different words lie in bank ${busiest}, which gives one at a time, so it takes ${access.passes} passes where ${access.leastPasses} would do. A word's bank is its number modulo 32.`
    : `${counted(access.passes, "pass", "passes")} through the banks, with no conflict.`;
  return [caption, element("div", { class: "scrolls" }, banks, ...lines)];
}

// A row for each element that a lane holds, and in it the element's place in the array.
function drawFragment(step) {
  const touches = step.touches.filter(({ access }) => access.isFragment);
  if (!touches.length) return [];
  const { array } = touches[0];
  const first = Math.min(...touches.map(({ cell }) => cell));
  const place = (cell) => (array.columns
    ? `${Math.floor((cell - first) / array.columns)},${(cell - first) % array.columns}` : String(cell - first));
  const byLane = range(WARP_SIZE).map((lane) => touches.filter(({ thread }) => thread % WARP_SIZE === lane));
  const box = (style, text) => element("span", { class: `cell ${style}` }, text);
  const lines = range(Math.max(...byLane.map(({ length }) => length))).map((nth) =>
    lineOfCells("", byLane.map((own) => (own[nth] ? box("load", place(own[nth].cell)) : box("", "")))));
  const lanes = lineOfCells("lane", range(WARP_SIZE).map((lane) => box("heading", String(lane))));
  const unit = array.columns ? "by row and column" : "by their distance";
  const caption = `under each lane are the elements that it moves, ${unit} from ${cellName(array, first)}.`;
  const heading = element("strong", {}, `The fragment in ${array.name}: `);
  return [element("section", {}, element("p", {}, heading, caption), element("div", { class: "scrolls" }, lanes, ...lines))];
}

function drawLanes(launch, step) {
  const plain = step.accesses.flatMap((access) => {
    const array = launch.arrays[access.array];
    const draw = array.space === "global" ? drawSectors : access.passes ? drawBanks : null;
    if (!draw || wasRefused(access) || access.isFragment || access.issuers) return [];
    const [caption, picture] = draw(step, access, array);
    const heading = element("strong", {}, `The ${access.kind} ${access.kind === "load" ? "from" : "to"} ${array.name}: `);
    return [element("section", {}, element("p", {}, heading, caption), picture)];
  });
  return [...drawFragment(step), ...plain];
}
