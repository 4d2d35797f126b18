// Laying out every provider's words under the reference. The edits were found in Python.

const WORD_SIZE = 14;
const LABEL_SIZE = 13;
const CELL_PADDING = 12;
const LINE_ROW_HEIGHT = 26;
const DELETED = "—";

// One column for each reference word, and one wherever some provider inserted a word. A column
// holds a {text, kind} for the reference and for each answer.
function alignedColumns(words, answers) {
  const heard = answers.map(() => new Map());
  const inserted = answers.map(() => new Map());
  answers.forEach(({ edits }, row) => {
    for (const [start, end, ...said] of edits) {
      if (start === end) inserted[row].set(start, said);
      for (let at = start; at < end; at++) {
        const text = said[at - start];
        heard[row].set(at, { text: text ?? DELETED, kind: text ? "substituted" : "deleted" });
      }
    }
  });
  const gap = { text: "" };
  const columns = [];
  for (let at = 0; at <= words.length; at++) {
    const extras = inserted.map((row) => row.get(at) ?? []);
    for (let nth = 0; extras.some((said) => nth < said.length); nth++) {
      const cells = extras.map((said) => (said[nth] ? { text: said[nth], kind: "inserted" } : gap));
      columns.push([gap, ...cells]);
    }
    const same = { text: words[at] };
    if (at < words.length) columns.push([same, ...heard.map((row) => row.get(at) ?? same)]);
  }
  return columns;
}

function wrappedColumns(columns, room) {
  const font = `600 ${pageFont(WORD_SIZE)}`;
  const widths = new Map();
  const width = ({ text, kind }) => {
    if (!widths.has(text)) widths.set(text, Math.ceil(textWidth(text, font)) + CELL_PADDING);
    return widths.get(text) + (kind === "inserted" ? WORD_SIZE : 0);
  };
  const lines = [];
  let used = Infinity;
  for (const column of columns) {
    const needed = Math.max(...column.map(width));
    if (used + needed > room) {
      lines.push([]);
      used = 0;
    }
    lines.at(-1).push(column);
    used += needed;
  }
  return lines;
}

function wordCell({ text, kind }) {
  return element("td", kind ? { class: kind, title: kind } : {}, text);
}

function lineTable(columns, labels) {
  const rows = labels.map(({ full, short }, row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", dir: "ltr", title: full }, element("span", {}, short)),
      columns.map((column) => wordCell(column[row])),
    ),
  );
  return element("table", { dir: "auto" }, element("tbody", {}, rows));
}

function alignmentView(words, answers) {
  const labels = ["Reference", ...answers.map((answer) => answer.label)];
  const columns = alignedColumns(words, answers);
  const view = element("div", { class: "alignment" });
  onWidth(view, () => {
    const widest = Math.max(...labels.map((label) => textWidth(label, pageFont(LABEL_SIZE))));
    const labelWidth = Math.min(widest + 4, view.clientWidth * 0.34);
    view.style.setProperty("--label-width", `${labelWidth}px`);
    view.style.setProperty("--line-height", `${labels.length * LINE_ROW_HEIGHT}px`);
    const lines = wrappedColumns(columns, view.clientWidth - labelWidth - CELL_PADDING);
    const fitted = labels.map((full) => ({ full, short: shortened(full, labelWidth, LABEL_SIZE) }));
    view.replaceChildren(...lines.map((line) => element("div", {}, lineTable(line, fitted))));
  });
  return view;
}
