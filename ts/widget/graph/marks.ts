import type { Core } from "cytoscape";
import type { Selection, Use } from "../protocol";

const ARROWS_ALWAYS_DRAWN = 20;

export const isCrowded = (cy: Core): boolean => cy.nodes().length > 14;

export interface EdgeData {
  association: string;
  kind: string;
  strength: number;
  from: number;
  to: number;
}

export interface Emphasis {
  selection: Selection;
  /** The associations that filled the selected cell. */
  used?: Use[];
  threshold: number;
  enabled: (id: string) => boolean;
}

/** For each pair of columns, the arrow that stands for the rest: one each way if there is room. */
function leading(cy: Core): Set<EdgeData> {
  // Slopes by group refine a plainer association, and their strength includes that one's.
  const rank = ({ kind, strength }: EdgeData) => strength - Number(kind === "CAT-NUM-NUM");
  const crowded = isCrowded(cy);
  const best = new Map<string, EdgeData>();
  for (const data of cy.edges().map((edge) => edge.data() as EdgeData)) {
    const ends = [data.from, data.to];
    const pair = String(crowded ? ends.sort() : ends);
    if (!best.has(pair) || rank(data) > rank(best.get(pair)!)) best.set(pair, data);
  }
  return new Set(best.values());
}

/** The least strength, in whole percent, at which the graph is not a hairball. */
export function clearThreshold(cy: Core): number {
  const room = Math.max(ARROWS_ALWAYS_DRAWN, cy.nodes().length);
  const percents = [...leading(cy)].map(({ strength }) => Math.floor(100 * strength));
  percents.sort((a, b) => b - a);
  return percents.length <= room ? 0 : Math.min(percents[room] + 1, percents[0]) / 100;
}

/** Shows, hides and highlights the graph's parts. */
export function mark(cy: Core, { selection, used = [], threshold, enabled }: Emphasis): void {
  const { show, column, association } = selection;
  const weights = new Map(used.map(({ id, weight }) => [id, weight]));
  const leaders = leading(cy);
  cy.batch(() => {
    cy.nodes().forEach((node) => void node.toggleClass("selected", node.data("column") === column));
    cy.edges().forEach((edge) => {
      const data = edge.data() as EdgeData;
      const inColumn = data.from === column || data.to === column;
      const selected = show === "association" && data.association === association;
      const lit = show === "column" ? inColumn : weights.has(data.association);
      const off = !enabled(data.association);
      const hidden = !(lit || selected || off || (leaders.has(data) && data.strength >= threshold));
      const faint = !lit && (show === "column" ? column !== null : used.length > 0);
      for (const [name, on] of Object.entries({ selected, lit, off, hidden, faint })) {
        edge.toggleClass(name, on);
      }
      const weight = show === "column" ? data.strength : weights.get(data.association);
      if (lit && edge.data("weight") !== weight) edge.data("weight", weight);
    });
  });
}
