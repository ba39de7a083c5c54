import type { Core } from "cytoscape";
import type { Selection } from "../protocol";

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
  used?: string[];
  threshold: number;
  enabled: (id: string) => boolean;
}

/** Shows, hides and highlights the graph's parts. Returns the edges left in view. */
export function mark(cy: Core, { selection, used = [], threshold, enabled }: Emphasis): EdgeData[] {
  const { show, column, association } = selection;
  const shown: EdgeData[] = [];
  cy.batch(() => {
    cy.nodes().forEach((node) => void node.toggleClass("selected", node.data("column") === column));
    cy.edges().forEach((edge) => {
      const data = edge.data() as EdgeData;
      const inColumn = show === "column" && (data.from === column || data.to === column);
      const selected = data.association === association;
      const lit = inColumn || (show !== "column" && used.includes(data.association));
      const off = !enabled(data.association);
      const hidden = !(lit || selected || off || data.strength >= threshold);
      const faint = !lit && (show === "column" ? column !== null : used.length > 0);
      for (const [name, on] of Object.entries({ selected, lit, off, hidden, faint })) {
        edge.toggleClass(name, on);
      }
      if (!hidden) shown.push(data);
    });
  });
  return shown;
}
