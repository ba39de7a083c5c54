import { Fragment } from "preact";
import { count } from "../../format";
import { ActionSelect, ErrorBesidePlain, GapCount, Suspects, TypeSelect } from "../column-controls";
import { useKernel, useTrait } from "../hooks";
import { List } from "./list";

const HEADINGS = {
  name: "Column",
  type: "Type",
  missing: "Gaps",
  ratio: "Error vs plain fill",
  action: "Action",
};

export function ColumnsPane() {
  const kernel = useKernel();
  const fills = useTrait("fills");
  const errors = useTrait("errors");
  const choices = useTrait("choices");
  const diagnosis = useTrait("diagnosis");
  const selected = useTrait("selection").column;
  const entries = useTrait("shape").columns.map(({ name }, column) => ({
    column,
    name,
    type: fills?.columns[column].type ?? "",
    missing: fills?.columns[column].missing ?? 0,
    ratio: errors[column]?.ratio ?? -1,
    action: choices.columns[column].action,
    cause: diagnosis[column]?.cause ?? "",
  }));

  return (
    <List
      label="Columns"
      placeholder="Find a column, type or cause"
      headings={HEADINGS}
      entries={entries}
      text={({ name, type, cause }) => `${name} ${type} ${cause}`}
    >
      {({ column, name, cause }) => {
        const row = {
          "aria-current": column === selected,
          onClick: () => kernel.selectColumn(column),
        };
        const { left, why } = fills?.columns[column] ?? {};
        const note = left ? `${count(left)} left: ${why}.` : cause;
        return (
          <Fragment key={column}>
            <tr class="wf-column" {...row}>
              <td class="wf-name">
                <button title={name}>{name}</button>
              </td>
              <td>
                <TypeSelect column={column} />
              </td>
              <td>
                <GapCount column={column} />
              </td>
              <td>
                <ErrorBesidePlain column={column} />
              </td>
              <td>
                <ActionSelect column={column} />
              </td>
            </tr>
            <tr class="wf-notes" {...row}>
              <td class="wf-name wf-hint" colSpan={5} title={cause}>
                <Suspects column={column} />
                {note}
              </td>
            </tr>
          </Fragment>
        );
      }}
    </List>
  );
}
