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
      {({ column, name, cause }) => (
        <tr
          key={column}
          class="wf-column"
          aria-current={column === selected}
          onClick={() => kernel.selectColumn(column)}
        >
          <td class="wf-name">
            <button title={name}>{name}</button>
            <div class="wf-hint" title={cause}>
              {cause}
            </div>
            <Suspects column={column} />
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
      )}
    </List>
  );
}
