// Sorting, filtering and printing. It moves and hides elements, and never
// turns text into markup.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const collator = new Intl.Collator(undefined, { numeric: true });

// All the words of one of the alternatives, which commas divide.
function matches(element, query) {
  const text = `${element.textContent} ${element.title}`.toLowerCase();
  const alternatives = query.toLowerCase().split(",").filter((part) => part.trim());
  return alternatives.length === 0 ||
    alternatives.some((part) => part.split(/\s+/).every((word) => text.includes(word)));
}

// A cell with nothing to sort by comes last in either direction.
function sortRows(rows, column, sign) {
  const numeric = rows.some((row) => row.cells[column].dataset.key);
  const keyOf = ({ dataset, textContent }) =>
    numeric ? dataset.key && Number(dataset.key) : textContent || undefined;
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => ({ row, key: keyOf(row.cells[column]) }));
  keyed.sort((a, b) => a.key === undefined || b.key === undefined
    ? (a.key === undefined) - (b.key === undefined)
    : sign * compare(a.key, b.key));
  return keyed.map(({ row }) => row);
}

// Clicks go round ascending, descending, and the order that it came in.
function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    if (!heading.textContent) return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const order = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (order) heading.setAttribute("aria-sort", order);
      table.tBodies[0].append(...(order ? sortRows(rows, column, order === "ascending" ? 1 : -1) : rows));
      table.dispatchEvent(new Event("reordered"));
    });
  });
}

// Laying out thousands of cells takes seconds, so a fleet's rows come as they
// are scrolled to.
function makeGradual(table) {
  const rowsAtOnce = 25;
  const frame = table.parentElement;
  let most;
  const showMore = () => {
    most += rowsAtOnce;
    all("tbody tr:not([hidden])", table).forEach((row, i) => row.classList.toggle("later", i >= most));
  };
  const restart = () => {
    most = 0;
    showMore();
  };
  frame.classList.add("tall");
  frame.addEventListener("scroll", () => {
    if (frame.scrollTop + 1.3 * frame.clientHeight >= frame.scrollHeight) showMore();
  });
  table.addEventListener("reordered", () => {
    restart();
    frame.scrollTop = 0;
  });
  restart();
}

function makeFilterable(section) {
  const table = section.querySelector("table");
  const value = (name) => section.querySelector(`[name=${name}]`)?.value ?? "";
  const [down, across] = table.matches(".turned") ? ["devices", "cases"] : ["cases", "devices"];
  const rows = [...table.tBodies[0].rows];
  const count = (shown) => {
    section.querySelector("output").value =
      `${shown} of ${rows.length} ${down}. Click a heading to sort.`;
  };
  count(rows.length);
  section.querySelector(".controls").addEventListener("input", () => {
    const wanted = [...table.tHead.rows[0].cells].map((cell, i) => i === 0 || matches(cell, value(across)));
    for (const row of table.rows) {
      wanted.forEach((shown, i) => {
        if (row.cells[i].hidden === shown) row.cells[i].hidden = !shown;
      });
    }
    const kind = value("kind") && `td:not([hidden]):is(${value("kind")})`;
    for (const row of rows) {
      row.hidden = !matches(row.cells[0], value(down)) || (kind !== "" && !row.querySelector(kind));
    }
    count(rows.filter((row) => !row.hidden).length);
    table.dispatchEvent(new Event("reordered"));
  });
}

function makeSearchable(section) {
  const cards = all(":scope > details", section);
  section.querySelector(".controls input")?.addEventListener("input", ({ target }) => {
    for (const card of cards) card.hidden = !matches(card.firstElementChild, target.value);
  });
  section.querySelector(".controls button")?.addEventListener("click", ({ target }) => {
    const open = target.textContent === "Open all";
    for (const card of cards) card.open = open && !card.hidden;
    target.textContent = open ? "Close all" : "Open all";
  });
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches("details")) return;
  target.hidden = false;
  target.open = true;
}

// Paper cannot scroll, so what the filters left is cut into blocks of columns.
function blocksOf(table) {
  const mostColumns = 6;
  const rows = [...table.rows].filter((row) => !row.hidden)
    .map((row) => [...row.cells].filter((cell) => !cell.hidden));
  const blocks = [];
  for (let first = 1; first < rows[0].length; first += mostColumns) {
    const block = document.createElement("table");
    block.className = "matrix paper";
    const [head, body] = [block.createTHead(), block.createTBody()];
    rows.forEach((cells, i) => (i === 0 ? head : body).insertRow().append(
      ...[cells[0], ...cells.slice(first, first + mostColumns)].map((cell) => cell.cloneNode(true))));
    blocks.push(block);
  }
  return blocks;
}

// Cards are unfolded for paper, unless they would run to hundreds of pages.
function prepareForPaper() {
  const mostRowsUnfolded = 1000;
  const matrix = document.querySelector(".matrix");
  const blocks = matrix ? blocksOf(matrix) : [];
  matrix?.before(...blocks);
  const small = all("#cases tbody tr").length <= mostRowsUnfolded;
  const folded = all(small ? "section > details.card, #summary .scores details, #method details" : "#method details")
    .filter((card) => !card.open);
  for (const card of folded) card.open = true;
  addEventListener("afterprint", () => {
    for (const block of blocks) block.remove();
    for (const card of folded) card.open = false;
  }, { once: true });
}

document.documentElement.classList.add("loading");
addEventListener("DOMContentLoaded", () => {
  all("table.sortable").forEach(makeSortable);
  all("table.turned").forEach(makeGradual);
  all("#results").forEach(makeFilterable);
  all("#cases, #devices").forEach(makeSearchable);
  for (const controls of all(".controls")) controls.hidden = false;
  reveal(location.hash);
  document.documentElement.classList.remove("loading");
});
addEventListener("click", ({ target }) => reveal(target.closest("a")?.hash ?? ""));
addEventListener("beforeprint", prepareForPaper);
