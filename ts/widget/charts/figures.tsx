import type { Chart, Figure } from "../protocol";
import { Frequencies, Ranges, Shares } from "./groups";
import { Histogram, Scatter } from "./plots";

function draw(chart: Chart) {
  switch (chart.kind) {
    case "histogram":
      return <Histogram {...chart} />;
    case "scatter":
      return <Scatter {...chart} />;
    case "shares":
      return <Shares {...chart} />;
    case "ranges":
      return <Ranges {...chart} />;
    case "table":
      return <Frequencies {...chart} />;
  }
}

export function Figures({ figures }: { figures: Figure[] }) {
  return (
    <>
      {figures.map(({ caption, chart }) => (
        <figure class="wf-figure">
          <figcaption class="wf-line">
            <h4>{caption}</h4>
            {"filled" in chart && chart.filled.length > 0 && (
              <>
                <span class="wf-series wf-observed">observed</span>
                <span class="wf-series wf-filled">filled</span>
              </>
            )}
          </figcaption>
          {draw(chart)}
        </figure>
      ))}
    </>
  );
}
