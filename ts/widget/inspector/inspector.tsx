import { Choice } from "../controls";
import { type Answer, useKernel, useTrait } from "../hooks";
import type { CellAnswer, Selection } from "../protocol";
import { Column } from "./column";
import { Evidence } from "./evidence";
import { Summary } from "./summary";
import { Why } from "./why";

/** Everything about what is selected: a cell, its column, or an association. */
export function Inspector({ cell }: { cell: Answer<CellAnswer> }) {
  const kernel = useKernel();
  const { show, row, column, association } = useTrait("selection");
  const nothing = column === null && association === null;
  const tabs = {
    ...(nothing && { [show]: "Table" }),
    ...(row !== null && { cell: "Why" }),
    ...(column !== null && { column: "Column" }),
    ...(association !== null && { association: "Evidence" }),
  };
  return (
    <section class="wf-inspector" aria-label="Inspector">
      <Choice<Selection["show"]>
        class="wf-tabs"
        label="Inspect"
        value={show}
        options={tabs}
        onChange={(show) => kernel.select({ show })}
      />
      <div class="wf-pane" key={show}>
        {show === "association" && association !== null ? (
          <Evidence key={association} id={association} />
        ) : show === "cell" && row !== null ? (
          <Why {...cell} />
        ) : column !== null ? (
          <Column key={column} column={column} />
        ) : (
          <Summary />
        )}
      </div>
    </section>
  );
}
