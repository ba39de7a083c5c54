import { useMemo } from "preact/hooks";
import { useKernel, useTrait } from "../hooks";
import type { Row } from "../protocol";
import { ROW_HEIGHT } from "./geometry";

const NUMBER = /^[-\d.]{0,20}$/;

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
  const { columns } = useTrait("shape");
  // The grid redraws on every scroll event; its rows need not.
  return useMemo(
    () => (
      <div
        role="row"
        aria-label={`Row ${row.label}`}
        aria-rowindex={rank + 2}
        aria-current={cursor !== null}
        data-row={row.position}
        style={{ height: ROW_HEIGHT }}
      >
        {row.cells.map(({ text, mark, changed }, offset) => {
          const column = firstColumn + offset;
          // Clipping a thousand cells makes scrolling stutter, so numbers that must fit are spared.
          const fits = NUMBER.test(text) && text.length <= columns[column].longest.length;
          return (
            <div
              key={column}
              id={column === cursor ? cursorId : undefined}
              role="gridcell"
              aria-colindex={column + 1}
              aria-selected={column === cursor}
              title={mark === "observed" ? text : `${text} (${mark})`.trim()}
              class={fits && mark !== "overridden" ? undefined : "wf-clipped"}
              data-changed={changed}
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
