import type { Shape } from "../protocol";

export const ROW_HEIGHT = 24;
export const HEADER_HEIGHT = 28;
const CELL_PADDING = 22;
const HEADER_PADDING = 38;
const WIDEST = 230;
// Browsers cap an element's height (Firefox near 17 million pixels), so taller tables are scaled.
const TALLEST = 15_000_000;
// Rows and columns are fetched in blocks, so that most scrolling needs nothing new.
const ROW_BLOCK = 20;
const COLUMN_BLOCK = 4;

/** The width that the row labels need, then each column, in the font of `element`. */
export function columnWidths(shape: Shape, element: Element): number[] {
  const pen = document.createElement("canvas").getContext("2d")!;
  const { fontSize, fontFamily } = getComputedStyle(element);
  const measure = (text: string, font: string) => {
    pen.font = `${font} ${fontFamily}`;
    // The table's digits are all as wide as a zero.
    return pen.measureText(text.replace(/\d/g, "0")).width;
  };
  return [{ name: "", longest: shape.longest_label }, ...shape.columns].map(({ name, longest }) => {
    const cell = measure(longest, `bold ${fontSize}`) + CELL_PADDING;
    const header = measure(name, "600 12px") + HEADER_PADDING;
    return Math.ceil(Math.min(Math.max(cell, header), WIDEST));
  });
}

/** The left edge of each column, then the right edge of the last, spread over any spare width. */
export function columnEdges([labels, ...widths]: number[], available: number): number[] {
  const edges = [labels];
  const spare = available - widths.reduce((sum, width) => sum + width, edges[0]);
  const extra = Math.min(Math.max(Math.floor(spare / widths.length), 0), 80);
  for (const width of widths) edges.push(edges.at(-1)! + width + extra);
  return edges;
}

/** The height to scroll over, and how many pixels of rows pass for each pixel scrolled. */
export function scrollRange(rows: number, viewport: number): { height: number; pace: number } {
  const full = rows * ROW_HEIGHT;
  const height = Math.min(full, TALLEST);
  return { height, pace: full > height ? (full - viewport) / (height - viewport) : 1 };
}

function inBlocks(first: number, last: number, block: number): [number, number] {
  return [
    Math.max(Math.floor(first / block - 0.5), 0) * block,
    Math.ceil(last / block + 0.5) * block,
  ];
}

export const rowsInView = (top: number, height: number): [number, number] =>
  inBlocks(top / ROW_HEIGHT, (top + height) / ROW_HEIGHT, ROW_BLOCK);

export function columnsInView(edges: number[], left: number, width: number): [number, number] {
  const columnAt = (x: number) => edges.findLastIndex((edge) => edge <= x);
  const [first, last] = inBlocks(columnAt(left), columnAt(left + width), COLUMN_BLOCK);
  return [first, Math.min(last, edges.length - 1)];
}

/** The scroll offset nearest to `offset` that shows all of `from` to `to`. */
export const reveal = (offset: number, length: number, from: number, to: number): number =>
  Math.min(Math.max(offset, to - length), from);
