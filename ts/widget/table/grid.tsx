import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { TypeGlyph, Waiting } from "../controls";
import { useAnswer, useKernel, useSize, useTrait } from "../hooks";
import type { Listing } from "../protocol";
import {
  columnEdges,
  columnsInView,
  columnWidths,
  HEADER_HEIGHT,
  reveal,
  ROW_HEIGHT,
  rowsInView,
  scrollRange,
} from "./geometry";
import { destination } from "./keys";
import { GridRow } from "./row";

/** The table, of which only the part in view is fetched and drawn. */
export function Grid({ listing, onTotal }: { listing: Listing; onTotal: (rows: number) => void }) {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const { row, column } = useTrait("selection");
  const scroller = useRef<HTMLDivElement>(null);
  const size = useSize(scroller);
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  const [total, setTotal] = useState(shape.rows);
  const cursorId = useMemo(() => `wf-cursor-${Math.random().toString(36).slice(2)}`, []);

  const viewport = Math.max(size.height - HEADER_HEIGHT, 0);
  const edges = useMemo(
    () => columnEdges(columnWidths(shape, scroller.current ?? document.body), size.width),
    [shape, size.width],
  );
  const { height, pace } = scrollRange(total, viewport);
  const top = scroll.top * pace;
  const columns = columnsInView(edges, scroll.left, size.width);
  const { answer, error } = useAnswer(
    "rows",
    size.width ? { listing, rows: rowsInView(top, viewport), columns } : null,
  );

  useLayoutEffect(() => {
    if (!answer) return;
    setTotal(answer.total);
    onTotal(answer.total);
  }, [answer?.total]);
  useLayoutEffect(() => scroller.current!.scrollTo({ top: 0 }), [JSON.stringify(listing)]);

  const rankOf = async (position: number) => {
    const loaded = answer?.rows.findIndex((each) => each.position === position) ?? -1;
    return loaded >= 0 ? answer!.start + loaded : kernel.ask("rank", { listing, row: position });
  };

  useEffect(() => {
    const element = scroller.current!;
    if (column === null || !size.width) return;
    const [from, to] = [edges[column] - edges[0], edges[column + 1] - edges[0]];
    element.scrollLeft = reveal(element.scrollLeft, size.width - edges[0], from, to);
    if (row === null) return;
    rankOf(row).then((rank) => {
      if (rank === null) return;
      const y = rank * ROW_HEIGHT;
      element.scrollTop = reveal(element.scrollTop * pace, viewport, y, y + ROW_HEIGHT) / pace;
    }, kernel.complain);
  }, [row, column, size.width > 0]);

  const move = async (go: NonNullable<ReturnType<typeof destination>>) => {
    const now = kernel.model.get("selection");
    const rank = now.row === null ? null : await rankOf(now.row);
    const [toRank, toColumn] =
      rank === null ? [Math.ceil(top / ROW_HEIGHT), now.column ?? 0] : go(rank, now.column ?? 0);
    const target =
      answer?.rows[toRank - answer.start] ??
      (await kernel.ask("rows", { listing, rows: [toRank, toRank + 1], columns: [0, 0] })).rows[0];
    if (target) kernel.selectCell(target.position, toColumn);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const go = destination(event, total, shape.columns.length, Math.floor(viewport / ROW_HEIGHT));
    if (!go) return;
    event.preventDefault();
    move(go).catch(kernel.complain);
  };

  return (
    <div
      ref={scroller}
      class="wf-grid"
      role="grid"
      tabIndex={0}
      aria-label="Filled table"
      aria-rowcount={total + 1}
      aria-colcount={shape.columns.length}
      aria-activedescendant={cursorId}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop, scrollLeft } }) =>
        setScroll({ top: scrollTop, left: scrollLeft })
      }
    >
      <div class="wf-head" role="row" style={{ width: edges.at(-1), height: HEADER_HEIGHT }}>
        <div class="wf-labels" style={{ width: edges[0] }} />
        {shape.columns.slice(...columns).map(({ name }, offset) => {
          const at = columns[0] + offset;
          return (
            <div
              key={at}
              class="wf-clipped"
              role="columnheader"
              title={name}
              aria-selected={at === column}
              style={{ left: edges[at], width: edges[at + 1] - edges[at] }}
              onClick={() => kernel.selectColumn(at)}
            >
              <TypeGlyph column={at} />
              {name}
            </div>
          );
        })}
      </div>
      {error && <Waiting error={error} />}
      {total === 0 && <p class="wf-hint">No such rows.</p>}
      <div class="wf-rows" role="rowgroup" style={{ width: edges.at(-1), height }}>
        {answer && (
          <div style={{ top: answer.start * ROW_HEIGHT + scroll.top - top }}>
            <div class="wf-labels" style={{ width: edges[0] }} aria-hidden>
              {answer.rows.map(({ position, label }) => (
                <div
                  key={position}
                  class="wf-clipped"
                  title={label}
                  aria-current={position === row}
                  style={{ height: ROW_HEIGHT }}
                >
                  {label}
                </div>
              ))}
            </div>
            {answer.rows.map((each, offset) => (
              <GridRow
                key={each.position}
                row={each}
                rank={answer.start + offset}
                firstColumn={answer.first_column}
                edges={edges}
                cursor={each.position === row ? column : null}
                cursorId={cursorId}
              />
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
