// Sorts and searches every student, but shows a page at a time: laying out thousands is slow.
const table = document.querySelector("#students table");
const headings = [...table.tHead.rows[0].cells];
const search = document.querySelector("#search");
const more = document.querySelector("#more");
const pageSize = Number(table.dataset.pageSize);
const collator = new Intl.Collator(undefined, { numeric: true });

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...table.tBodies[0].rows].map((row) => {
  const cells = [...row.cells].map((cell) => cell.textContent.trim());
  return { row, cells, words: fold(`${cells[0]} ${cells.at(-1)}`) };
});
let limit = pageSize;

function show() {
  const wanted = fold(search.value).split(/\s+/);
  const found = students.filter(({ words }) => wanted.every((word) => words.includes(word)));
  const rows = found.slice(0, limit).map(({ row }) => row);
  for (const row of rows) row.hidden = false;
  table.tBodies[0].replaceChildren(...rows);
  more.hidden = rows.length === found.length;
  document.querySelector("#shown").textContent = found.length
    ? `Showing ${rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`
    : "Nobody matches";
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const column = heading.cellIndex;
  // A missing score sorts below 0.
  const score = (text) => (Number.isNaN(Number(text)) ? -1 : Number(text));
  const compare = heading.matches(".number") ? (a, b) => score(a) - score(b) : collator.compare;
  students.sort((a, b) => direction * compare(a.cells[column], b.cells[column]));
  for (const each of headings) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
  show();
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
search.addEventListener("input", () => {
  limit = pageSize;
  show();
});
more.addEventListener("click", () => {
  limit *= 3;
  show();
});
show();
