import { count } from "../../format";
import { Meter, Waiting } from "../controls";
import { useAnswer, useKernel, useTrait } from "../hooks";

export function GapsPane() {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const selection = useTrait("selection");
  const { answer, error } = useAnswer("gaps", useTrait("fills") && {});
  if (!answer) return <Waiting error={error} />;
  if (!answer.columns.length) return <p class="wf-hint">This table has no gaps.</p>;

  const most = Math.max(...answer.patterns.map(({ rows }) => rows));
  const name = (column: number) => shape.columns[column].name;
  return (
    <div class="wf-pane">
      <table class="wf-list wf-patterns" aria-label="Patterns of gaps">
        <thead>
          <tr>
            <th>Rows</th>
            <th>For example</th>
            {answer.columns.map((column) => (
              <th class="wf-upright" aria-current={column === selection.column}>
                <button title={name(column)} onClick={() => kernel.selectColumn(column)}>
                  {name(column)}
                </button>
              </th>
            ))}
            <th class="wf-rest" />
          </tr>
        </thead>
        <tbody>
          {answer.patterns.map(({ columns, rows, examples }) => (
            <tr aria-current={examples.some(({ position }) => position === selection.row)}>
              <td>
                <Meter share={rows / most}>{count(rows)}</Meter>
              </td>
              <td>
                {examples.map(({ position, label }) => (
                  <button
                    class="wf-link"
                    aria-label={`Show row ${label}`}
                    onClick={() => kernel.selectCell(position, columns[0] ?? 0)}
                  >
                    {label}
                  </button>
                ))}
              </td>
              {answer.columns.map((column) => (
                <td class="wf-spot">
                  {columns.includes(column) ? (
                    <span class="wf-gap" role="img" title={`${name(column)} is missing`} />
                  ) : (
                    <span />
                  )}
                </td>
              ))}
              <td class="wf-hint">{columns.length === 0 && "complete"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
