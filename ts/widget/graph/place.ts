/** Columns stand on two arcs with their names outside, so that no arrow crosses a name. */

import type { Core } from "cytoscape";

const NODE = { smallest: 19, largest: 38 };
const MARGIN = 10;
const WIDEST_NAME = 170;
// The ring's greatest width as a multiple of its height, and how far round its arcs reach.
const FLATTEST = 1.7;
const CLOSURE = 0.85;
const BETWEEN_ARROWS = 11;

/** Spreads the nodes over a pane of this size, zooming out only if they cannot fit. */
export function place(cy: Core, width: number, height: number): void {
  const count = cy.nodes().filter((node) => node.data("slot") !== null).length;
  const rows = Math.ceil(count / 2);
  const zoom = Math.min(1, (height - 2 * MARGIN) / (rows * (NODE.smallest + 1)));
  const [across, down] = [width / zoom - 2 * MARGIN, height / zoom - 2 * MARGIN];
  const size = Math.min(NODE.largest, down / rows - 1);
  const room = Math.min(WIDEST_NAME, across / 4.6);
  const tall = Math.min(down - size, across) / 2;
  const wide = Math.min((across - size) / 2 - room, tall * FLATTEST);

  cy.resize();
  cy.batch(() =>
    cy.nodes().forEach((node) => {
      const slot = node.data("slot") as number | null;
      if (slot === null) {
        node.data({ side: "center", size: NODE.largest, room }).position({ x: 0, y: 0 });
        return;
      }
      const sign = slot % 2 ? 1 : -1;
      const y = rows > 1 ? (2 * Math.floor(slot / 2)) / (rows - 1) - 1 : 0;
      const x = sign * Math.sqrt(1 - (CLOSURE * y) ** 2);
      node.data({ side: sign > 0 ? "right" : "left", size, room });
      node.position({ x: x * wide, y: y * tall });
    }),
  );
  cy.viewport({ zoom, pan: { x: width / 2, y: height / 2 } });
  bend(cy);
}

/** Curves the arrows in view towards the middle, and apart from others between the same nodes. */
export function bend(cy: Core): void {
  const lanes = new Map<string, number>();
  cy.batch(() =>
    cy.edges().forEach((edge) => {
      if (edge.hasClass("hidden")) return;
      const [from, to] = [edge.source().position(), edge.target().position()];
      const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
      const toMiddle = (from.x * to.y - from.y * to.x) / length;
      const alongside = from.x * to.x > 0;
      const inward =
        Math.sign(toMiddle) * Math.min(0.5 * Math.abs(toMiddle), 60) * (alongside ? 1 : 0.3);
      const pair = `${edge.source().id()} ${edge.target().id()}`;
      const lane = lanes.get(pair) ?? 0;
      lanes.set(pair, lane + 1);
      const curve = inward + (lane + 0.7) * BETWEEN_ARROWS;
      if (edge.data("curve") !== curve) edge.data("curve", curve);
    }),
  );
}

export function zoomBy(cy: Core, factor: number): void {
  const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
  cy.zoom({ level: cy.zoom() * factor, renderedPosition });
}
