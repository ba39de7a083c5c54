/** Charts with two numeric axes. */

import type { Chart, Point } from "../protocol";
import { BottomAxis, HEIGHT, LeftAxis, PLOT, scaleOf, WIDTH } from "./axes";

export function Histogram(chart: Extract<Chart, { kind: "histogram" }>) {
  const { edges, observed, filled } = chart;
  const x = scaleOf(chart.x, edges, [PLOT.left, PLOT.right]);
  const percents = [0, ...observed, ...filled].map((share) => share * 100);
  const y = scaleOf({ title: "% of values", dates: false }, percents, [PLOT.bottom, PLOT.top]);
  const bars = (shares: number[], series: string, inset: number) =>
    shares.map((share, bin) => {
      const width = x(edges[bin + 1]) - x(edges[bin]);
      return (
        <rect
          class={series}
          x={x(edges[bin]) + width * inset}
          width={width * (1 - 2 * inset)}
          y={y(share * 100)}
          height={PLOT.bottom - y(share * 100)}
        />
      );
    });
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Histogram">
      <BottomAxis scale={x} top={PLOT.bottom} bottom={PLOT.bottom} />
      <LeftAxis scale={y} />
      {bars(observed, "wf-observed", 0.03)}
      {bars(filled, "wf-filled", 0.3)}
    </svg>
  );
}

export function Scatter(chart: Extract<Chart, { kind: "scatter" }>) {
  const points = [...chart.observed, ...chart.filled, ...chart.curve];
  const along = (axis: 0 | 1) => points.map((point) => point[axis]);
  const x = scaleOf(chart.x, along(0), [PLOT.left + 4, PLOT.right - 4]);
  const y = scaleOf(chart.y, along(1), [PLOT.bottom - 4, PLOT.top + 4]);
  const at = ([across, up]: Point) => `${x(across)},${y(up)}`;
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Scatter plot">
      <BottomAxis scale={x} top={PLOT.top} bottom={PLOT.bottom} />
      <LeftAxis scale={y} />
      {chart.observed.map(([across, up]) => (
        <circle class="wf-observed" cx={x(across)} cy={y(up)} r={2} />
      ))}
      <polyline
        class={chart.x.dates ? "wf-curve wf-thin" : "wf-curve"}
        points={chart.curve.map(at).join(" ")}
      />
      <path class="wf-filled" d={chart.filled.map((p) => `M${at(p)}m0-3 3 3-3 3-3-3z`).join("")} />
    </svg>
  );
}
