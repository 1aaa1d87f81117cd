// One launch: its steps, and the history of each cell. It knows nothing of the page.

const WARP_SIZE = 32;

const range = (length, first = 0) => Array.from({ length }, (_, index) => first + index);
const lanesOf = (mask) => range(WARP_SIZE).filter((lane) => (mask >>> lane) & 1);
const volume = ([x, y, z]) => x * y * z;

function listIn(map, key) {
  if (!map.has(key)) map.set(key, []);
  return map.get(key);
}

class Launch {
  constructor({ kernel, grid, block, arrays, steps }) {
    Object.assign(this, { kernel, grid, block });
    this.threads = volume(block);
    this.warps = Math.ceil(this.threads / WARP_SIZE);
    this.arrays = arrays.map((array) => ({
      ...array,
      cells: Math.ceil(array.bytes / array.elementBytes),
      histories: new Map(), // By owner, and then by cell.
    }));
    this.steps = steps.map(([kind, block, warp, lanes, file, line, accesses, meeting], index) => (
      { index, kind, block, warp, lanes, file, line, accesses, meeting }
    ));
    this.stepsByBlock = new Map();
    this.finishedAt = new Map(); // The asynchronous accesses that a step waits for.
    for (const step of this.steps) {
      listIn(this.stepsByBlock, step.block).push(step);
      step.touches = step.accesses.flatMap((access) => this.#record(step, access));
    }
  }

  // A touch is one thread's use of one cell.
  #record(step, access) {
    const array = this.arrays[access.array];
    const histories = this.historiesOf(array, step.block);
    const touches = [];
    array.isAsynchronous ||= access.issuers !== null;
    if (access.doneAt !== null) listIn(this.finishedAt, access.doneAt).push(access);
    (access.issuers ?? lanesOf(access.lanes)).forEach((lane, nth) => {
      for (let part = 0; part < access.bytes; part += array.elementBytes) {
        const cell = Math.floor((access.offsets[nth] + part) / array.elementBytes);
        const thread = step.warp * WARP_SIZE + lane;
        const touch = { step, access, array, cell, thread, valueAt: nth * access.bytes + part };
        listIn(histories, cell).push(touch);
        touches.push(touch);
      }
    });
    return touches;
  }

  // Each block has its own copy of a shared array.
  historiesOf(array, block) {
    const owner = array.space === "shared" ? block : "grid";
    if (!array.histories.has(owner)) array.histories.set(owner, new Map());
    return array.histories.get(owner);
  }

  history(array, cell, block) {
    return this.historiesOf(array, block).get(cell) ?? [];
  }

  // What the cell holds once `step` is done.
  contents(array, cell, step) {
    if (cell < 0 || cell >= array.cells) return "outside";
    const history = this.history(array, cell, step.block);
    if (array.isAsynchronous && history.some((touch) => isInFlight(touch, step))) return "in-flight";
    const write = history.find(isWrite);
    if (write && write.step.index <= step.index) return "written";
    // `unset` holds starts and ends in turn, so an odd number of them precede an unset byte.
    const edgesBefore = array.unset.findLastIndex((edge) => edge <= cell * array.elementBytes) + 1;
    return edgesBefore % 2 ? "empty" : "given";
  }

  // A barrier and a block's end stand for everything since the barrier before.
  touchesShownAt(step, warp) {
    if (step.kind === "line") return step.touches;
    const earlier = this.stepsByBlock.get(step.block).filter(({ index }) => index < step.index);
    return earlier
      .slice(earlier.findLastIndex(({ kind }) => kind === "barrier") + 1)
      .filter((each) => warp === null || each.warp === warp)
      .flatMap((each) => each.touches);
  }
}

const wasRefused = (access) => access.values === null;
const isWrite = ({ access }) => access.kind !== "load" && !wasRefused(access);
const isInFlight = ({ access, step }, now) =>
  access.issuers !== null && step.index <= now.index && now.index < (access.doneAt ?? Infinity);

function valueOf({ access, array, valueAt }) {
  const hex = access.values.slice(2 * valueAt, 2 * (valueAt + array.elementBytes));
  const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
  const view = new DataView(bytes.buffer);
  const reader = { f16: "getFloat16", f32: "getFloat32", f64: "getFloat64" }[array.type];
  if (view[reader]) return String(Number(view[reader](0, true).toPrecision(6)));
  const digits = `0x${hex.match(/../g).reverse().join("")}`;
  if (reader || array.type.startsWith("bf")) return digits;
  // PTX does not say whether 32 or 64 bits have a sign.
  const isSigned = array.type.startsWith("s") || bytes.length >= 4;
  return String(isSigned ? BigInt.asIntN(8 * bytes.length, BigInt(digits)) : BigInt(digits));
}
