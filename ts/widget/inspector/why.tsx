import { Entry, Waiting } from "../controls";
import { type Answer, useKernel, useTrait } from "../hooks";
import type { CellAnswer, Excerpt } from "../protocol";
import { Sources } from "./sources";

export function Why({ answer, error }: Answer<CellAnswer>) {
  const { columns } = useTrait("shape");
  if (!answer) return <Waiting error={error} />;
  return (
    <div class="wf-why" data-cell={`${answer.row},${answer.column}`}>
      <h3>
        {columns[answer.column].name} <span class="wf-hint">in row {answer.label}</span>
      </h3>
      {answer.flag && <p class="wf-flag">{answer.flag}</p>}
      {answer.html === null ? (
        <p>
          <b>{answer.text}</b> was observed, so it stays as it is. Select a marked cell to see why
          it got its value.
        </p>
      ) : (
        <>
          {/* The engine's own rendering, which escapes all of the user's text. */}
          <div dangerouslySetInnerHTML={{ __html: answer.html }} />
          <Override cell={answer} />
          {answer.similar && <Similar {...answer.similar} />}
          <Sources title="Associations used" ids={answer.used.map(({ id }) => id)} />
        </>
      )}
    </div>
  );
}

function Override({ cell: { row, column, mark } }: { cell: CellAnswer }) {
  const kernel = useKernel();
  const override = (value: string | null) =>
    kernel.tell("edit", { kind: "override", row, column, value });
  return (
    <div class="wf-line wf-override">
      <Entry
        key={`${row},${column}`}
        label="Your own value"
        button="Override"
        initial=""
        onSubmit={override}
      />
      {mark === "overridden" && (
        <button class="wf-button" onClick={() => override(null)}>
          Reset
        </button>
      )}
    </div>
  );
}

function Similar({ columns, rows }: Excerpt) {
  const kernel = useKernel();
  const shape = useTrait("shape");
  return (
    <>
      <h4>Similar rows</h4>
      <div class="wf-wide">
        <table class="wf-list wf-excerpt" aria-label="Similar rows">
          <thead>
            <tr>
              <th>Row</th>
              {columns.map((column) => (
                <th title={shape.columns[column].name}>{shape.columns[column].name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ position, label, cells }, rank) => (
              <tr aria-current={rank === 0}>
                <td>
                  <button class="wf-link" onClick={() => kernel.selectCell(position, columns[0])}>
                    {label}
                  </button>
                </td>
                {cells.map(({ text, mark }) => (
                  <td data-mark={mark}>{text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
