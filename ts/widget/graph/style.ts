import type { EdgeSingular, NodeSingular, StylesheetJson } from "cytoscape";
import { useEffect, useState } from "preact/hooks";
import { KINDS, TYPES } from "../vocabulary";
import { isCrowded } from "./marks";

/** The theme's name, which changes when Jupyter has loaded another. */
export function useTheme(): string | undefined {
  const [theme, setTheme] = useState(document.body.dataset.jpThemeName);
  useEffect(() => {
    const sheets = new AbortController();
    const observer = new MutationObserver(() => setTheme(document.body.dataset.jpThemeName));
    observer.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
    // The attribute may change before the theme's stylesheet has arrived.
    document.addEventListener(
      "load",
      ({ target }) => target instanceof HTMLLinkElement && setTheme(target.href),
      { capture: true, signal: sheets.signal },
    );
    return () => {
      observer.disconnect();
      sheets.abort();
    };
  }, []);
  return theme;
}

/** The graph's look. A canvas cannot use CSS variables, so they are read from `element`. */
export function stylesheet(element: Element): StylesheetJson {
  const css = getComputedStyle(element);
  const [text, paper, line, fill, accent] = ["text", "paper", "line", "fill", "accent"].map(
    (name) => css.getPropertyValue(`--wf-${name}`).trim(),
  );
  const colour = (edge: EdgeSingular) => KINDS[edge.data("kind") as string].colour;
  const width = (edge: EdgeSingular) =>
    1 + (isCrowded(edge.cy()) ? 1.8 : 3) * (edge.data("strength") as number);

  // The type in a ring, of which the missing share is coloured.
  const badge = (node: NodeSingular) => {
    const { type, missing } = node.data() as { type?: string; missing?: number };
    const ring = 'cx="18" cy="18" r="16" fill="none" stroke-width="4"';
    return `data:image/svg+xml,${encodeURIComponent(
      `<svg xmlns="http://www.w3.org/2000/svg" width="144" height="144" viewBox="0 0 36 36">
        <circle ${ring} stroke="${line}"/>
        <circle ${ring} stroke="${fill}" pathLength="1" transform="rotate(-90 18 18)"
          stroke-dasharray="${missing ? Math.max(missing, 0.02) : 0} 1"/>
        <text x="18" y="22.5" text-anchor="middle" font-family="sans-serif" font-size="13"
          fill="${text}">${TYPES[type ?? ""]?.glyph ?? ""}</text>
      </svg>`,
    )}`;
  };

  const styles: Record<string, object> = {
    node: {
      "background-color": paper,
      "background-image": badge,
      "background-fit": "contain",
      label: "data(label)",
      color: text,
      "font-family": css.fontFamily,
      "font-size": 12,
      "text-valign": "center",
      "text-wrap": "ellipsis",
      "text-events": "yes",
    },
    "node[size]": { width: "data(size)", height: "data(size)", "text-max-width": "data(room)" },
    'node[side = "left"]': { "text-halign": "left", "text-margin-x": -5 },
    'node[side = "right"]': { "text-halign": "right", "text-margin-x": 5 },
    'node[side = "center"]': {
      "text-valign": "bottom",
      "text-margin-y": 5,
      "text-background-color": paper,
      "text-background-opacity": 0.9,
      "text-background-padding": 2,
    },
    "node.selected": { "border-width": 2, "border-color": accent, "font-weight": "bold" },
    edge: {
      width,
      opacity: 0.8,
      "curve-style": "unbundled-bezier",
      "edge-distances": "node-position",
      "line-color": colour,
      "target-arrow-color": colour,
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      "target-distance-from-node": 2,
    },
    "edge[curve]": { "control-point-distances": "data(curve)" },
    "edge:loop": {
      "control-point-distances": 30,
      "loop-direction": (edge: EdgeSingular) =>
        edge.source().data("side") === "right" ? "-90deg" : "90deg",
      "loop-sweep": "50deg",
    },
    "edge.faint": { opacity: 0.22 },
    "edge.lit": {
      opacity: (edge: EdgeSingular) => 0.45 + 0.55 * Math.sqrt(edge.data("weight") as number),
      width: (edge: EdgeSingular) => width(edge) + 0.5,
      "z-index": 1,
    },
    "edge.off": { "line-style": "dashed", "target-arrow-fill": "hollow", opacity: 0.7 },
    "edge.selected, edge.hover": { opacity: 1, "z-index": 2 },
    "edge.selected": { "underlay-color": accent, "underlay-opacity": 0.25, "underlay-padding": 7 },
    "edge.hidden": { display: "none" },
  };
  return Object.entries(styles).map(([selector, style]) => ({ selector, style }));
}
