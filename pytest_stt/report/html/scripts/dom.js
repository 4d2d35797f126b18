// Building and measuring elements. Strings become text nodes, so a transcript is never markup.

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function readJson(script) {
  return JSON.parse(script.textContent);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  if (ruler.font !== font) ruler.font = font;
  return ruler.measureText(text).width;
}

function pageFont(size) {
  return `${size}px ${getComputedStyle(document.body).fontFamily}`;
}

// Provider names tend to differ at their ends, so the middle goes.
function shortened(text, width, size) {
  const font = pageFont(size);
  const letters = [...text];
  let label = text;
  for (let kept = Math.min(letters.length, 80); kept > 4 && textWidth(label, font) > width; kept--) {
    label = [...letters.slice(0, kept / 2), "…", ...letters.slice(-kept / 2)].join("");
  }
  return label;
}

// Calls `draw` once the node has a width, and again whenever that changes.
function onWidth(node, draw) {
  let drawnAt = 0;
  new ResizeObserver(() => {
    if (!node.clientWidth || node.clientWidth === drawnAt) return;
    drawnAt = node.clientWidth;
    setTimeout(draw);
  }).observe(node);
}
