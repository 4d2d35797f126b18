// Sorting a table by a column. A value that was not measured stays last in either direction.

function sortTable(table, header) {
  const current = header.getAttribute("aria-sort");
  const reversed = current === "ascending" ? "descending" : "ascending";
  const direction = current ? reversed : header.dataset.best;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction);

  const sign = direction === "ascending" ? 1 : -1;
  const value = (row) => JSON.parse(row.cells[header.cellIndex].dataset.value);
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  });
  table.tBodies[0].append(...rows);
}

for (const header of document.querySelectorAll("th[data-best]")) {
  header.querySelector("button").onclick = () => sortTable(header.closest("table"), header);
}
