// Draws an array as lines of cells, in its own shape.

const WIDEST_LINE = 72;
const MOST_LINES_OF_A_WHOLE_ARRAY = 72;
const MOST_LINES = 128;

// Text is only ever added as text, never as markup.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const lineOfCells = (name, cells, attributes = {}) =>
  element("div", { class: "cells", ...attributes }, element("span", { class: "name" }, name), ...cells);

// A row that is too long for one line takes several, as wide as a warp.
class Layout {
  constructor({ columns }) {
    this.columns = columns || WARP_SIZE;
    this.width = this.columns <= WIDEST_LINE ? this.columns : WARP_SIZE;
    this.linesPerRow = Math.ceil(this.columns / this.width);
  }

  lineOf(cell) {
    const row = Math.floor(cell / this.columns);
    return row * this.linesPerRow + Math.floor((cell - row * this.columns) / this.width);
  }

  cellsOf(line) {
    const row = Math.floor(line / this.linesPerRow);
    const column = (line - row * this.linesPerRow) * this.width;
    return range(Math.min(this.width, this.columns - column), row * this.columns + column);
  }
}

class ArrayView {
  // `onSelect` gets the array and a cell.
  constructor(launch, array, onSelect) {
    Object.assign(this, { launch, array });
    this.grid = element("div", { class: "scrolls", role: "grid", tabindex: 0, "aria-label": array.name });
    this.remark = element("p", { class: "faint" });
    this.boxes = new Map();
    const columns = element("input", { type: "number", min: 0, value: array.columns || "", placeholder: "none" });
    columns.addEventListener("change", () => {
      array.columns = Math.max(0, Math.floor(columns.value));
      onSelect(array, 0);
    });
    const about = `${array.space} memory, ${counted(array.cells, "element")} of ${counted(array.elementBytes, "byte")}; `;
    const heading = element("h2", {}, `${array.name} `, element("small", {}, about, element("label", {}, "row length ", columns)));
    this.section = element("section", { "data-array": array.name }, heading, this.remark, this.grid);

    this.grid.addEventListener("click", ({ target }) => {
      if (target.dataset.cell) onSelect(array, Number(target.dataset.cell));
    });
    this.grid.addEventListener("keydown", (event) => {
      const { width } = new Layout(array);
      const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width, Enter: 0 }[event.key];
      if (move === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      const cells = [...this.boxes.keys()];
      const at = cells.indexOf(this.selected);
      onSelect(array, cells[at < 0 ? 0 : Math.min(Math.max(at + move, 0), cells.length - 1)]);
      this.boxes.get(this.selected)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }

  // All lines of a small array. Of a large one, those that the block uses, and always `needed`.
  #chooseLines(layout, used, needed) {
    const total = layout.lineOf(this.array.cells - 1) + 1;
    const whole = total <= MOST_LINES_OF_A_WHOLE_ARRAY ? range(total) : [];
    const linesOf = (cells) => cells.map((cell) => layout.lineOf(cell));
    const wanted = [...new Set([...whole, ...linesOf(used), ...(used.length ? [] : [0])])];
    const lines = new Set([...wanted.slice(0, MOST_LINES), ...linesOf(needed)]);
    this.remark.textContent = whole.length >= total ? ""
      : "It is too large to draw whole. These are parts that this block uses.";
    return [...lines].sort((a, b) => a - b);
  }

  #build(layout, lines, used) {
    const { array } = this;
    const isInside = (cell) => cell >= 0 && cell < array.cells;
    this.boxes.clear();
    const drawn = lines.flatMap((line, nth) => {
      const cells = layout.cellsOf(line);
      const last = cells.findLastIndex((cell) => isInside(cell) || used.has(cell));
      const boxes = cells.slice(0, last + 1).map((cell) => {
        if (!isInside(cell) && !used.has(cell)) return element("span", { class: "cell" });
        const id = `cell-${this.launch.arrays.indexOf(array)}-${cell}`;
        this.boxes.set(cell, element("span", { id, role: "gridcell", "data-cell": cell, title: cellName(array, cell) }));
        return this.boxes.get(cell);
      });
      const startsRow = array.columns && cells[0] % array.columns === 0;
      const name = startsRow ? `row ${cells[0] / array.columns}` : String(cells[0]);
      const gap = nth && lines[nth - 1] !== line - 1 ? [element("div", { class: "gap" }, "⋮")] : [];
      return [...gap, lineOfCells(name, boxes, { role: "row" })];
    });
    if ([...used].some((cell) => !isInside(cell))) {
      const holds = array.cells > 1 ? `${array.name}[0] to ${array.name}[${array.cells - 1}]` : counted(array.cells, "element");
      drawn.unshift(element("div", { class: "edge" }, `The array has only ${holds}. Hatched cells are past its edge.`));
    }
    this.grid.replaceChildren(...drawn);
  }

  #layOut(block, needed) {
    const { array, launch } = this;
    const shape = [block, array.columns].join();
    if (shape === this.shape && needed.every((cell) => this.boxes.has(cell))) return;
    this.shape = shape;
    const touches = launch.stepsByBlock.get(block).flatMap((step) => step.touches);
    const used = touches.filter((touch) => touch.array === array).map(({ cell }) => cell);
    const layout = new Layout(array);
    const few = needed.slice(0, MOST_LINES * WARP_SIZE);
    this.#build(layout, this.#chooseLines(layout, used, few), new Set([...used, ...few]));
  }

  // `marked` and `selected` are cells, or null.
  draw(step, touches, marked, selected) {
    const byCell = new Map();
    for (const touch of touches) if (touch.array === this.array) listIn(byCell, touch.cell).push(touch);
    this.selected = selected;
    this.#layOut(step.block, [marked, selected, ...byCell.keys()].filter((cell) => cell !== null));
    for (const [cell, box] of this.boxes) {
      const here = byCell.get(cell) ?? [];
      const shown = here.findLast(isWrite) ?? here[0];
      const others = here.some(({ thread, access }) => thread !== shown.thread && access.kind === shown.access.kind) ? "+" : "";
      const contents = this.launch.contents(this.array, cell, step);
      const style = `cell ${contents} ${shown?.access.kind ?? ""} ${cell === marked ? "marked" : ""}`;
      const text = cell === marked ? "!" : shown ? `${shown.thread}${others}` : "";
      if (box.className !== style) box.className = style;
      if (box.textContent !== text) box.textContent = text;
      box.ariaSelected = cell === selected ? "true" : null;
    }
    this.grid.setAttribute("aria-activedescendant", this.boxes.get(selected)?.id ?? "");
  }
}
