import type { Core, NodeSingular } from "cytoscape";

const MARGIN = { x: 62, y: 38 };
// The room that a node and its label need. With less, the graph is drawn larger and zoomed out.
const ROOM = { x: 98, y: 46 };
const FLATTEST = 2.4;

/** Stretches the kernel's positions, which run from 0 to 1, over a pane of this size. */
export function place(cy: Core, width: number, height: number): void {
  const across = cy.nodes().map((node) => node.data("x") as number);
  const down = cy.nodes().map((node) => node.data("y") as number);
  const rows = new Set(down.map((y) => y.toFixed(3))).size;
  const needed = {
    x: Math.ceil(across.length / Math.max(rows, 1)) * ROOM.x + MARGIN.x,
    y: (rows - 1) * ROOM.y + 2 * MARGIN.y,
  };
  const zoom = Math.min(1, width / needed.x, height / needed.y);
  const span = { x: width / zoom - 2 * MARGIN.x, y: height / zoom - 2 * MARGIN.y };
  span.x = Math.min(span.x, Math.max(span.y * FLATTEST, needed.x));
  cy.resize();
  cy.nodes().positions((_: NodeSingular, at: number) => ({
    x: (across[at] - 0.5) * span.x,
    y: (down[at] - 0.5) * span.y,
  }));
  cy.viewport({ zoom, pan: { x: width / 2, y: height / 2 } });
}

export function zoomBy(cy: Core, factor: number): void {
  const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
  cy.zoom({ level: cy.zoom() * factor, renderedPosition });
}
