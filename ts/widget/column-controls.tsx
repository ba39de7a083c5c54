/** A column's settings and figures, shown both in the list of columns and in the inspector. */

import { useEffect, useState } from "preact/hooks";
import { count, percent } from "../format";
import { Entry, Meter, Select } from "./controls";
import { useKernel, useTrait } from "./hooks";
import type { Action } from "./protocol";

const ACTIONS = { fill: "Fill", leave: "Leave", constant: "Constant", ignore: "Ignore" };

interface Props {
  column: number;
}

export function TypeSelect({ column }: Props) {
  const kernel = useKernel();
  const { columns, types } = useTrait("shape");
  const found = useTrait("fills")?.columns[column].type;
  const type = useTrait("choices").columns[column].type ?? found ?? "";
  const options = types.includes(type) ? types : [type, ...types];
  return (
    <Select
      label={`Type of ${columns[column].name}`}
      value={type}
      options={Object.fromEntries(options.map((name) => [name, name]))}
      onChange={(value) => kernel.tell("edit", { kind: "type", column, value })}
    />
  );
}

export function ActionSelect({ column }: Props) {
  const kernel = useKernel();
  const { name } = useTrait("shape").columns[column];
  const { action, constant } = useTrait("choices").columns[column];
  const [typing, setTyping] = useState(false);
  useEffect(() => setTyping(false), [action]);

  const choose = (value: Action) => {
    setTyping(value === "constant");
    if (value !== "constant") kernel.tell("edit", { kind: "action", column, value });
  };
  return (
    <div class="wf-action">
      <Select<Action>
        label={`Gaps of ${name}`}
        value={typing ? "constant" : action}
        options={ACTIONS}
        onChange={choose}
      />
      {(typing || action === "constant") && (
        <Entry
          key={constant}
          label={`Constant for ${name}`}
          button="Set"
          initial={constant ?? ""}
          onSubmit={(value) => kernel.tell("edit", { kind: "constant", column, value })}
        />
      )}
    </div>
  );
}

export function GapCount({ column }: Props) {
  const { rows } = useTrait("shape");
  const missing = useTrait("fills")?.columns[column].missing;
  if (!missing) return <span class="wf-hint">{missing === 0 && "none"}</span>;
  return (
    <Meter share={missing / rows}>
      {count(missing)} <span class="wf-hint">{percent(missing / rows)}</span>
    </Meter>
  );
}

export function ErrorBesidePlain({ column }: Props) {
  const expected = useTrait("errors")[column];
  if (!expected) return <span class="wf-hint">–</span>;
  return (
    <Meter share={expected.ratio}>
      {expected.error} <span class="wf-hint">vs {expected.plain}</span>
    </Meter>
  );
}

/** Values that look like gaps in disguise; a pressed one is treated as missing. */
export function Suspects({ column }: Props) {
  const kernel = useKernel();
  const { marked } = useTrait("choices").columns[column];
  const suspects = useTrait("diagnosis")[column]?.suspects ?? [];
  return (
    <>
      {[...new Set([...suspects, ...marked])].map((subject) => {
        const value = !marked.includes(subject);
        return (
          <button
            key={subject}
            class="wf-suspect"
            aria-pressed={!value}
            onClick={() => kernel.tell("edit", { kind: "mark", column, subject, value })}
          >
            {value ? `Treat ${subject} as missing` : `${subject} is missing ✓`}
          </button>
        );
      })}
    </>
  );
}
