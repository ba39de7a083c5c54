import { ActionSelect, ErrorBesidePlain, GapCount, Suspects, TypeSelect } from "../column-controls";
import { useKernel, useTrait } from "../hooks";

export function ColumnsPane() {
  const kernel = useKernel();
  const { columns } = useTrait("shape");
  const diagnosis = useTrait("diagnosis");
  const selected = useTrait("selection").column;
  return (
    <div class="wf-pane">
      <table class="wf-list wf-columns" aria-label="Columns">
        <thead>
          <tr>
            <th>Column</th>
            <th>Type</th>
            <th>Gaps</th>
            <th title="On held-out cells, beside that of filling with the mean or the mode">
              Error vs plain fill
            </th>
            <th>Action</th>
          </tr>
        </thead>
        <tbody>
          {columns.map(({ name }, column) => (
            <tr aria-current={column === selected} onClick={() => kernel.selectColumn(column)}>
              <td class="wf-name">
                <button title={name}>{name}</button>
                <div class="wf-hint" title={diagnosis[column]?.cause}>
                  {diagnosis[column]?.cause}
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
          ))}
        </tbody>
      </table>
    </div>
  );
}
