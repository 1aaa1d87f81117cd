// What the replay says.

const VERBS = {
  load: ["reads", "read"],
  store: ["writes", "write"],
  atomic: ["atomically updates", "atomically update"],
};

function verbOf({ kind, issuers }, isOneThread) {
  if (!issuers) return VERBS[kind][isOneThread ? 0 : 1];
  return `asynchronously ${VERBS[kind][isOneThread ? 0 : 1]}`;
}

const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

function coordinates(number, [x, y, z]) {
  if (y * z === 1) return String(number);
  const position = [number % x, Math.floor(number / x) % y, Math.floor(number / (x * y))];
  return `(${position.slice(0, z > 1 ? 3 : 2).join(", ")})`;
}

const extents = (sides) => sides.slice(0, sides.findLastIndex((side) => side > 1) + 1 || 1).join(" × ");

function cellName(array, cell) {
  if (!array.columns || array.space !== "shared" || cell < 0) return `${array.name}[${cell}]`;
  return `${array.name}[${Math.floor(cell / array.columns)}][${cell % array.columns}]`;
}

// "3 to 7", or "0, 2, 4, … 30".
function sequence(numbers, name = String) {
  const step = numbers[1] - numbers[0];
  const isRun = Math.abs(step) === 1 && numbers.every((each, k) => each === numbers[0] + k * step);
  if (isRun && numbers.length > 2) return `${name(numbers[0])} to ${name(numbers.at(-1))}`;
  if (numbers.length <= 4) return numbers.map((each) => name(each)).join(", ");
  return `${numbers.slice(0, 3).map((each) => name(each)).join(", ")}, … ${name(numbers.at(-1))}`;
}

function accessWords(step, accesses, isOneThread) {
  const touches = step.touches.filter(({ access }) => accesses.includes(access));
  const { array, access } = touches[0];
  const cells = [...new Set(touches.toSorted((a, b) => a.thread - b.thread).map(({ cell }) => cell))];
  const verb = verbOf(access, isOneThread);
  const fragment = access.isFragment ? `a fragment of ${counted(cells.length, "element")}: ` : "";
  if (access.isFragment) cells.sort((a, b) => a - b);
  const words = `${verb} ${fragment}${sequence(cells, (cell) => cellName(array, cell))}`;
  if (!accesses.some(wasRefused)) return words;
  const outside = cells.filter((cell) => cell < 0 || cell >= array.cells).length;
  if (!outside) return `${words} (not allowed)`;
  return `${words} (${outside < cells.length ? `${outside} of them ` : ""}outside the array)`;
}

function story(launch, step) {
  const block = `block ${coordinates(step.block, launch.grid)}`;
  const since = "The numbers show who used each cell since the last barrier, or the start.";
  if (step.kind === "end") return `The end of ${block}. ${since}`;
  if (step.kind === "barrier") return `The barrier on line ${step.line} opens for ${block}. ${since}`;

  const threads = lanesOf(step.lanes).map((lane) => step.warp * WARP_SIZE + lane);
  const who = `${threads.length === 1 ? "thread" : "threads"} ${sequence(threads)}`;
  const uses = new Map();
  for (const access of step.accesses) {
    listIn(uses, [access.array, access.kind].join()).push(access);
  }
  const deeds = [...uses.values()].map((each) => accessWords(step, each, threads.length === 1));
  if (step.meeting) deeds.push(`${threads.length === 1 ? "is" : "meet"} at ${step.meeting}`);
  if (launch.finishedAt.has(step.index)) {
    const names = new Set(launch.finishedAt.get(step.index).map(({ array }) => launch.arrays[array].name));
    deeds.push(`${threads.length === 1 ? "waits" : "wait"} until asynchronous work on ${[...names].join(" and ")} is done`);
  }
  const where = `Warp ${step.warp} of ${block}${step.line ? `, line ${step.line}` : ""}`;
  return `${where}: ${who} ${deeds.join("; ") || (threads.length === 1 ? "runs it" : "run it")}.`;
}

function touchWords(launch, touch, now) {
  const { step, access, thread } = touch;
  const position = coordinates(thread, launch.block);
  const who = `Thread ${thread}${position === String(thread) ? "" : `, at ${position},`}`;
  const block = step.block === now.block ? "" : ` of block ${coordinates(step.block, launch.grid)}`;
  const value = wasRefused(access) ? "" : `; the value is ${valueOf(touch)}`;
  const finds = access.kind === "load" && launch.contents(touch.array, touch.cell, step);
  const when = ["Earlier", "Now", "Later"][Math.sign(step.index - now.index) + 1];
  const trouble = { empty: ", before anybody has written it", "in-flight": ", while it is in flight" }[finds];
  const waiting = access.doneAt === null ? "; nothing waits for that" : `; line ${launch.steps[access.doneAt].line} waits for that`;
  const outcome = access.issuers ? waiting : trouble ?? value;
  return `${when}: ${who} in warp ${step.warp}${block} ${verbOf(access, true)} it on line ${step.line}${outcome}`;
}

function cellWords(launch, array, cell, now) {
  const row = array.columns && array.space !== "shared" && cell >= 0
    ? ` (row ${Math.floor(cell / array.columns)}, column ${cell % array.columns})` : "";
  const state = {
    outside: `is outside the array, which has ${counted(array.cells, "element")}`,
    empty: "is empty: nobody has written it so far",
    given: "holds what it did before the launch",
    written: "has been written",
    "in-flight": "is in flight: asynchronous work uses it, and no thread has yet waited for that",
  }[launch.contents(array, cell, now)];
  return `${cellName(array, cell)}${row} ${state}.`;
}
