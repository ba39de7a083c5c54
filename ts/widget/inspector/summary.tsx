import { GapCount } from "../column-controls";
import { Waiting } from "../controls";
import { useKernel, useTrait } from "../hooks";

/** Where the gaps are, shown while nothing is selected. */
export function Summary() {
  const kernel = useKernel();
  const { columns } = useTrait("shape");
  const fills = useTrait("fills");
  if (!fills) return <Waiting />;
  const gappy = fills.columns
    .map(({ missing }, column) => ({ missing, column }))
    .filter(({ missing }) => missing > 0)
    .sort((a, b) => b.missing - a.missing);
  return (
    <>
      <h3>
        {gappy.length} of {columns.length} columns have gaps
      </h3>
      <table class="wf-list" aria-label="Columns with gaps">
        <tbody>
          {gappy.map(({ column }) => (
            <tr key={column}>
              <td class="wf-name">
                <button onClick={() => kernel.selectColumn(column)}>{columns[column].name}</button>
              </td>
              <td>
                <GapCount column={column} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
