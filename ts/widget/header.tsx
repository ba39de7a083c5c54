import { useRef, useState } from "preact/hooks";
import { announce, INSERT_CODE, WRITTEN } from "../events";
import { count } from "../format";
import { Choice } from "./controls";
import { useKernel, useTrait } from "./hooks";

const METHODS = { combined: "Combined", cascade: "Cascade" };

export function Header({ onShowCode }: { onShowCode: () => void }) {
  const kernel = useKernel();
  const fills = useTrait("fills");
  const choices = useTrait("choices");

  const insertCode = (button: Element) => {
    const inserted = announce(button, INSERT_CODE, choices.code);
    kernel.set("change", inserted ? "Inserted the code as a cell." : "Copy the code into a cell.");
    if (!inserted) onShowCode();
  };

  return (
    <header class="wf-header">
      <div class="wf-counts">
        {(["missing", "filled", "left"] as const).map((what) => (
          <span data-count={what}>
            <b>{fills ? count(fills[what]) : "–"}</b> {what}
          </span>
        ))}
      </div>
      <div class="wf-line">
        <Choice
          class="wf-segments"
          label="Method"
          value={choices.method}
          options={METHODS}
          onChange={(value) => kernel.tell("edit", { kind: "method", value })}
        />
        <Step direction="undo" edit={choices.undo} />
        <Step direction="redo" edit={choices.redo} />
      </div>
      <div class="wf-line wf-output">
        <Write />
        <button class="wf-button" onClick={(event) => insertCode(event.currentTarget)}>
          Insert code
        </button>
      </div>
    </header>
  );
}

function Step({ direction, edit }: { direction: "undo" | "redo"; edit: string | null }) {
  const kernel = useKernel();
  const name = direction === "undo" ? "Undo" : "Redo";
  return (
    <button
      class={`wf-icon wf-${direction}`}
      aria-label={name}
      title={edit ? `${name}: ${edit}` : name}
      disabled={!edit}
      onClick={() => kernel.tell(direction, {})}
    >
      <svg viewBox="0 0 16 16" aria-hidden>
        <path d="M5.5 2.5 2.5 5.5l3 3M2.5 5.5H10a3.75 3.75 0 0 1 0 7.5H6" />
      </svg>
    </button>
  );
}

function Write() {
  const kernel = useKernel();
  const name = useTrait("variable");
  const indicators = useTrait("indicators");
  const [taken, setTaken] = useState<string | null>(null);

  const form = useRef<HTMLFormElement>(null);

  const write = (overwrite: boolean) =>
    kernel.ask("write", { name, overwrite }).then((outcome) => {
      setTaken(outcome === "exists" ? name : null);
      if (outcome === "written") announce(form.current!, WRITTEN, name);
    }, kernel.complain);

  return (
    <form
      ref={form}
      class="wf-line wf-write"
      onSubmit={(event) => {
        event.preventDefault();
        void write(false);
      }}
    >
      <label title="Add a true-or-false column for each column with gaps, to mark where they were">
        <input
          type="checkbox"
          checked={indicators}
          onChange={(event) => kernel.set("indicators", event.currentTarget.checked)}
        />
        Indicators
      </label>
      <input
        type="text"
        aria-label="Variable name"
        spellcheck={false}
        value={name}
        onInput={(event) => kernel.set("variable", event.currentTarget.value)}
      />
      <button class="wf-button wf-primary">Write</button>
      {taken === name && (
        <div class="wf-confirm wf-line" role="alert">
          <span>
            <code>{name}</code> already exists.
          </span>
          <button type="button" class="wf-button" onClick={() => void write(true)}>
            Replace it
          </button>
          <button type="button" class="wf-button" onClick={() => setTaken(null)}>
            Keep it
          </button>
        </div>
      )}
    </form>
  );
}
