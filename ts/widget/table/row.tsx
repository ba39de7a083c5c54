import { useMemo } from "preact/hooks";
import { useKernel } from "../hooks";
import type { Row } from "../protocol";
import { ROW_HEIGHT } from "./geometry";

interface Props {
  row: Row;
  rank: number;
  firstColumn: number;
  edges: number[];
  /** The selected column, if the selected cell is in this row. */
  cursor: number | null;
  cursorId: string;
}

export function GridRow({ row, rank, firstColumn, edges, cursor, cursorId }: Props) {
  const kernel = useKernel();
  // The grid redraws on every scroll event; its rows need not.
  return useMemo(
    () => (
      <div
        role="row"
        aria-rowindex={rank + 2}
        aria-current={cursor !== null}
        data-row={row.position}
        style={{ height: ROW_HEIGHT }}
      >
        <div class="wf-label" role="rowheader" title={row.label} style={{ width: edges[0] }}>
          {row.label}
        </div>
        {row.cells.map(({ text, mark, changed }, offset) => {
          const column = firstColumn + offset;
          return (
            <div
              key={column}
              id={column === cursor ? cursorId : undefined}
              role="gridcell"
              aria-colindex={column + 2}
              aria-selected={column === cursor}
              title={mark === "observed" ? text : `${text} (${mark})`.trim()}
              class={changed ? "wf-changed" : undefined}
              data-column={column}
              data-mark={mark}
              style={{ left: edges[column], width: edges[column + 1] - edges[column] }}
              onClick={() => kernel.selectCell(row.position, column)}
            >
              {text}
            </div>
          );
        })}
      </div>
    ),
    [row, rank, firstColumn, edges, cursor],
  );
}
