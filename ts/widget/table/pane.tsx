import { useState } from "preact/hooks";
import { count, plural } from "../../format";
import { Select } from "../controls";
import { useTrait } from "../hooks";
import type { Listing } from "../protocol";
import { Grid } from "./grid";

type Filter = Listing["keep"] | "column";

export function TablePane() {
  const { columns } = useTrait("shape");
  const selected = useTrait("selection").column;
  const flagged = useTrait("flagged")?.count;
  // The column is fixed when the filter is chosen, so that clicking a cell does not move the rows.
  const [filter, setFilter] = useState({ value: "all" as Filter, column: null as number | null });
  const [order, setOrder] = useState<"table" | "uncertain">("table");
  const [total, setTotal] = useState(0);

  const column = filter.column ?? selected;
  const filters = {
    all: "All rows",
    gaps: "Rows with gaps",
    ...(column !== null && { column: `Gaps in ${columns[column].name}` }),
    left: "Rows with cells left",
    flagged: `Rows with flagged cells${flagged ? ` (${count(flagged)})` : ""}`,
  };
  const listing: Listing = {
    keep: filter.value === "column" ? "gaps" : filter.value,
    column: filter.column,
    uncertain_first: order === "uncertain",
  };
  return (
    <section class="wf-table" aria-label="Table">
      <div class="wf-toolbar wf-line">
        <Select<Filter>
          label="Rows to show"
          value={filter.value}
          options={filters}
          onChange={(value) => setFilter({ value, column: value === "column" ? column : null })}
        />
        <Select
          label="Order of rows"
          value={order}
          options={{ table: "Table order", uncertain: "Least certain first" }}
          onChange={setOrder}
        />
        <span class="wf-hint wf-total">{plural(total, "row")}</span>
        <span class="wf-key" aria-hidden>
          {["filled", "overridden", "left", "flagged"].map((mark) => (
            <span data-mark={mark}>{mark}</span>
          ))}
        </span>
      </div>
      <Grid listing={listing} onTotal={setTotal} />
    </section>
  );
}
