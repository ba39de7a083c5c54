import type { Core, EventObjectEdge, EventObjectNode } from "cytoscape";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { percent } from "../../format";
import { Kind } from "../controls";
import { useEnabled, useKernel, useSize, useTrait } from "../hooks";
import type { Kernel } from "../kernel";
import type { Use } from "../protocol";
import { clearThreshold, type EdgeData, mark } from "./marks";
import { useCytoscape } from "./mount";
import { bend, place, zoomBy } from "./place";
import { stylesheet, useTheme } from "./style";

// The canvas is slow to draw, so it waits for the explanation that follows a click.
const REDRAW_AFTER_MS = 70;

export function GraphPane({ hidden, used }: { hidden: boolean; used?: Use[] }) {
  const kernel = useKernel();
  const graph = useTrait("graph");
  const fills = useTrait("fills");
  const shape = useTrait("shape");
  const selection = useTrait("selection");
  const enabled = useEnabled();
  const theme = useTheme();
  const canvas = useRef<HTMLDivElement>(null);
  const size = useSize(canvas);
  const { width, height } = size;
  const cy = useCytoscape(canvas, graph?.widget);
  const [chosen, setChosen] = useState<number | null>(null);
  const clear = useMemo(() => (cy ? clearThreshold(cy) : 0), [cy]);
  const threshold = chosen ?? clear;

  const badges = fills?.columns.map(({ type, missing }) => ({
    type,
    missing: missing / shape.rows,
  }));
  useLayoutEffect(() => {
    if (!cy || !badges) return;
    cy.nodes().forEach((node) => void node.data(badges[node.data("column") as number]));
    cy.style(stylesheet(canvas.current!));
    // JupyterLab changes theme with the page hidden until the next frame.
    const frame = requestAnimationFrame(() => cy.resize());
    return () => cancelAnimationFrame(frame);
  }, [cy, theme, JSON.stringify(badges)]);
  useLayoutEffect(() => void (cy && listen(cy, kernel)), [cy]);
  useLayoutEffect(() => void (cy && width && place(cy, width, height)), [cy, width, height]);
  // A graph that was restyled while hidden believes that it has no size.
  useLayoutEffect(() => void cy?.resize(), [size]);
  const emphasise = () => {
    if (!cy) return;
    mark(cy, { selection, used, threshold, enabled });
    bend(cy);
  };
  const latest = useRef(emphasise);
  latest.current = emphasise;
  useLayoutEffect(emphasise, [cy, threshold, enabled]);
  useLayoutEffect(() => {
    const timer = setTimeout(() => latest.current(), REDRAW_AFTER_MS);
    return () => clearTimeout(timer);
  }, [selection, used]);

  // Hidden arrows count too: a legend that grew or shrank would move the nodes.
  const kinds = [...new Set(cy?.edges().map((edge) => (edge.data() as EdgeData).kind))].sort();
  const nodes = cy?.nodes().length ?? shape.columns.length;
  return (
    <div class="wf-graph" hidden={hidden}>
      {/* Cytoscape remembers where its canvas is, and a notebook moves it without telling. */}
      <div class="wf-canvas" ref={canvas} onPointerEnter={() => cy?.resize()} />
      {!cy && <p class="wf-hint">Looking for associations…</p>}
      {cy && nodes < shape.columns.length && (
        <div class="wf-scope">
          <div class="wf-hint">
            {nodes} of {shape.columns.length} columns
          </div>
          {graph?.hub !== null && (
            <button class="wf-link" onClick={() => kernel.selectNothing()}>
              Overview
            </button>
          )}
        </div>
      )}
      {cy && (
        <div class="wf-zoom">
          <button class="wf-icon" aria-label="Zoom in" onClick={() => zoomBy(cy, 1.3)}>
            +
          </button>
          <button class="wf-icon" aria-label="Zoom out" onClick={() => zoomBy(cy, 1 / 1.3)}>
            −
          </button>
          <button class="wf-icon" aria-label="Fit graph" onClick={() => place(cy, width, height)}>
            ⤢
          </button>
        </div>
      )}
      <div class="wf-legend wf-line" aria-label="Legend">
        {kinds.map((kind) => (
          <Kind kind={kind} />
        ))}
        <span class="wf-kind wf-dashed">off</span>
        <span class="wf-ring">missing</span>
        <label title="Weaker arrows are drawn only for the selected column or cell">
          Strength ≥
          <input
            type="range"
            aria-label="Weakest association drawn"
            min={0}
            max={1}
            step={0.01}
            value={threshold}
            onInput={(event) => setChosen(event.currentTarget.valueAsNumber)}
          />
          <span>{percent(threshold)}</span>
        </label>
      </div>
    </div>
  );
}

function listen(cy: Core, kernel: Kernel): void {
  const idOf = ({ target }: EventObjectEdge) => (target.data() as EdgeData).association;
  cy.on("tap", "node", ({ target }: EventObjectNode) =>
    kernel.selectColumn(target.data("column") as number),
  );
  cy.on("tap", "edge", (event) => kernel.selectAssociation(idOf(event)));
  cy.on("dbltap", "edge", (event: EventObjectEdge) =>
    kernel.toggle(idOf(event), event.target.hasClass("off")),
  );
  cy.on("tap", ({ target }) => {
    if (target === cy) kernel.selectNothing();
  });
  cy.on("mouseover mouseout", "node, edge", ({ target, type }: EventObjectEdge) => {
    const over = type === "mouseover";
    const { association, strength, label } = target.data() as Partial<EdgeData & { label: string }>;
    target.toggleClass("hover", over);
    cy.container()!.style.cursor = over ? "pointer" : "";
    cy.container()!.title = over ? (label ?? `${association} (${percent(strength!)})`) : "";
  });
}
