/** Charts with a line for each label. */

import { percent } from "../../format";
import type { Chart } from "../protocol";
import { BottomAxis, PLOT, scaleOf, WIDTH } from "./axes";

const LINE = 22;
const LABELS = 96;
const LONGEST = 16;

function Label({ text, line }: { text: string; line: number }) {
  return (
    <text x={LABELS - 8} y={line * LINE + 15} text-anchor="end">
      <title>{text}</title>
      {text.length > LONGEST ? `${text.slice(0, LONGEST - 1)}…` : text}
    </text>
  );
}

export function Shares({ labels, observed, filled }: Extract<Chart, { kind: "shares" }>) {
  const scale = (PLOT.right - LABELS - 24) / Math.max(...observed, ...filled);
  const bar = (share: number | undefined, series: string, y: number) =>
    share !== undefined && (
      <>
        <rect class={series} x={LABELS} y={y} width={share * scale} height={8} />
        <text class="wf-small" x={LABELS + share * scale + 4} y={y + 7}>
          {percent(share)}
        </text>
      </>
    );
  return (
    <svg viewBox={`0 0 ${WIDTH} ${labels.length * LINE}`} role="img" aria-label="Shares of labels">
      {labels.map((label, line) => (
        <>
          <Label text={label} line={line} />
          {bar(observed[line], "wf-observed", line * LINE + 2)}
          {bar(filled[line], "wf-filled", line * LINE + 11)}
        </>
      ))}
    </svg>
  );
}

/** Each group's marks are its least value, lower quartile, mean, upper quartile and greatest. */
export function Ranges({ x: axis, groups }: Extract<Chart, { kind: "ranges" }>) {
  const values = groups.flatMap(({ marks }) => marks);
  const x = scaleOf(axis, values, [LABELS, PLOT.right]);
  const bottom = groups.length * LINE;
  return (
    <svg viewBox={`0 0 ${WIDTH} ${bottom + 32}`} role="img" aria-label="Ranges by group">
      <BottomAxis scale={x} top={0} bottom={bottom} />
      {groups.map(({ label, marks }, line) => {
        const [least, lower, mean, upper, greatest] = marks.map((mark) => x(mark));
        const y = (line + 0.5) * LINE;
        return (
          <>
            <Label text={label} line={line} />
            <rect class="wf-observed" x={least} y={y - 1} width={greatest - least} height={2} />
            <rect class="wf-observed" x={lower} y={y - 6} width={upper - lower} height={12} />
            <line class="wf-curve" x1={mean} x2={mean} y1={y - 8} y2={y + 8} />
          </>
        );
      })}
    </svg>
  );
}

export function Frequencies({ header, rows, shades }: Extract<Chart, { kind: "table" }>) {
  return (
    <div class="wf-wide">
      <table class="wf-list wf-excerpt" aria-label="Frequencies">
        <thead>
          <tr>
            {header.map((text) => (
              <th title={text}>{text}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, line) => (
            <tr>
              {cells.map((text, at) => (
                <td class="wf-shaded" title={text} style={{ "--wf-shade": shades[line][at] }}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
