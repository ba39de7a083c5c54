import { scaleLinear, scaleUtc } from "d3-scale";
import type { Axis } from "../protocol";

/** Charts are drawn at this size, and scale with the inspector. */
export const WIDTH = 340;
export const HEIGHT = 170;
export const PLOT = { left: 46, right: WIDTH - 12, top: 18, bottom: HEIGHT - 32 };

export interface Scale {
  (value: number): number;
  title: string;
  ticks: { at: number; text: string }[];
}

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 4,
});

/** A scale over `values`, which for dates are milliseconds since 1970. */
export function scaleOf(axis: Axis, values: number[], range: [number, number]): Scale {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const domain = low < high ? [low, high] : [low - 1, high + 1];
  const place = scaleLinear(domain, range);
  const calendar = scaleUtc(domain, range);
  const ticks = axis.dates
    ? calendar.ticks(4).map((date) => ({ at: place(+date), text: calendar.tickFormat()(date) }))
    : place.ticks(4).map((value) => ({
        at: place(value),
        text: Math.abs(value) >= 1e5 ? compact.format(value) : place.tickFormat(4, "~f")(value),
      }));
  return Object.assign((value: number) => place(value), { title: axis.title, ticks });
}

export function BottomAxis({ scale, top, bottom }: { scale: Scale; top: number; bottom: number }) {
  return (
    <g text-anchor="middle">
      {scale.ticks.map(({ at, text }) => (
        <>
          <line class="wf-rule" x1={at} x2={at} y1={top} y2={bottom + 3} />
          <text x={at} y={bottom + 14}>
            {text}
          </text>
        </>
      ))}
      <text x={PLOT.right} y={bottom + 28} text-anchor="end">
        {scale.title}
      </text>
    </g>
  );
}

export function LeftAxis({ scale }: { scale: Scale }) {
  return (
    <g>
      {scale.ticks.map(({ at, text }) => (
        <>
          <line class="wf-rule" x1={PLOT.left - 3} x2={PLOT.right} y1={at} y2={at} />
          <text x={PLOT.left - 6} y={at + 3} text-anchor="end">
            {text}
          </text>
        </>
      ))}
      <text y={9}>{scale.title}</text>
    </g>
  );
}
