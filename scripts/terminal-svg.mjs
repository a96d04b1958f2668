// Draws a terminal emulator's visible cells as an SVG image.
const CELL = { width: 8.4, height: 19, baseline: 14 };
const MARGIN = 18;
const BACKGROUND = "#16181d";
const FOREGROUND = "#d8dee9";
const FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** Fonts leave gaps between these, so they are drawn as lines: from the cell's centre to the left, right, up, down. */
const ARMS = {
  "─": "lr",
  "│": "ud",
  "┌": "rd",
  "┐": "ld",
  "└": "ru",
  "┘": "lu",
  "├": "udr",
  "┤": "udl",
  "┬": "lrd",
  "┴": "lru",
  "┼": "lrud",
};

const round = (value) => Number(value.toFixed(1));
const left = (column) => round(MARGIN + column * CELL.width);
const top = (row) => round(MARGIN + row * CELL.height);
const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function colourOf(cell, layer, fallback) {
  if (cell[`is${layer}Palette`]()) throw new Error("Only 24-bit colours are drawn. Is COLORTERM `truecolor`?");
  return cell[`is${layer}RGB`]() ? `#${cell[`get${layer}Color`]().toString(16).padStart(6, "0")}` : fallback;
}

function readCell(cell, column) {
  const colours = [colourOf(cell, "Fg", FOREGROUND), colourOf(cell, "Bg", BACKGROUND)];
  const [ink, paper] = cell.isInverse() ? colours.toReversed() : colours;
  const style = [
    `fill="${ink}"`,
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isUnderline() && 'text-decoration="underline"',
    cell.isDim() && 'opacity="0.6"',
  ];
  return { column, text: cell.getChars() || " ", ink, paper, style: style.filter(Boolean).join(" ") };
}

/** Neighbouring cells with the same key. A cell whose key is falsy is in no run. */
function runsOf(cells, keyOf) {
  const runs = [];
  for (const [index, cell] of cells.entries()) {
    if (!keyOf(cell)) continue;
    if (index > 0 && keyOf(cells[index - 1]) === keyOf(cell)) runs.at(-1).push(cell);
    else runs.push([cell]);
  }
  return runs;
}

function drawPaper(run, row) {
  const [{ column, paper }] = run;
  const size = `width="${round(run.length * CELL.width)}" height="${CELL.height}"`;
  return `<rect x="${left(column)}" y="${top(row)}" ${size} fill="${paper}" shape-rendering="crispEdges"/>`;
}

function drawLines(run, row) {
  const [{ column, text, ink }] = run;
  const [across, down] = [CELL.width / 2, CELL.height / 2];
  const arms = {
    l: `h${-across}`,
    r: `h${round(across + (run.length - 1) * CELL.width)}`,
    u: `v${-down}`,
    d: `v${down}`,
  };
  const path = [...ARMS[text]].map((arm) => `M${left(column + 0.5)} ${top(row + 0.5)}${arms[arm]}`);
  return `<path d="${path.join("")}" stroke="${ink}"/>`;
}

/** Each character has its own x, so the columns line up in whatever font the reader has. */
function drawText(run, row) {
  const inked = run.filter(({ text }) => text !== " ");
  if (inked.length === 0) return "";
  const cells = run.slice(run.indexOf(inked[0]), run.indexOf(inked.at(-1)) + 1);
  const place = `x="${cells.map(({ column }) => left(column)).join(" ")}" y="${top(row) + CELL.baseline}"`;
  return `<text ${place} ${cells[0].style}>${escaped(cells.map(({ text }) => text).join(""))}</text>`;
}

function drawRow(line, row, columns) {
  const cells = Array.from({ length: columns }, (_, column) => readCell(line.getCell(column), column));
  const lineKey = ({ text, ink, column }) => ARMS[text] && (text === "─" ? ink : `${column}`);
  return [
    ...runsOf(cells, ({ paper }) => paper !== BACKGROUND && paper).map((run) => drawPaper(run, row)),
    ...runsOf(cells, lineKey).map((run) => drawLines(run, row)),
    ...runsOf(cells, ({ text, style }) => !ARMS[text] && style).map((run) => drawText(run, row)),
  ].join("");
}

export function terminalSvg({ buffer: { active }, cols, rows }, title) {
  const [width, height] = [round(left(cols) + MARGIN), top(rows) + MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" xml:space="preserve">`,
    `<title>${escaped(title)}</title>`,
    `<style>text { font-family: ${FONT}; font-size: 14px; white-space: pre }</style>`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...Array.from({ length: rows }, (_, row) => drawRow(active.getLine(active.baseY + row), row, cols)).filter(Boolean),
    "</svg>\n",
  ].join("\n");
}
