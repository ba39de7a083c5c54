import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../format";
import { useKernel, useTrait } from "./hooks";
import type { Association, Shape } from "./protocol";
import { KINDS, TYPES } from "./vocabulary";

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: Partial<Record<Value, string>>;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value as Value)}
    >
      {Object.entries<string | undefined>(props.options).map(([value, text]) => (
        <option value={value}>{text}</option>
      ))}
    </select>
  );
}

/** A row of buttons of which one is pressed, styled as tabs or as a segmented switch. */
export function Choice<Value extends string>(props: ChoiceProps<Value> & { class: string }) {
  return (
    <div class={props.class} role="group" aria-label={props.label}>
      {Object.entries<string | undefined>(props.options).map(([value, text]) => (
        <button
          key={value}
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value as Value)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

/** A text box whose value counts only once it is submitted. */
export function Entry(props: {
  label: string;
  button: string;
  initial: string;
  onSubmit: (text: string) => void;
}) {
  const [text, setText] = useState(props.initial);
  return (
    <form
      class="wf-line"
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit(text);
      }}
    >
      <input
        type="text"
        required
        aria-label={props.label}
        placeholder={props.label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button class="wf-button">{props.button}</button>
    </form>
  );
}

export function Switch({ id, enabled }: { id: string; enabled: boolean }) {
  const kernel = useKernel();
  return (
    <button
      class="wf-switch"
      role="switch"
      aria-checked={enabled}
      aria-label={`Use ${id}`}
      onClick={() => kernel.toggle(id, !enabled)}
    />
  );
}

export function Meter({ share, children }: { share: number; children?: ComponentChildren }) {
  return (
    <span class="wf-meter">
      <span class="wf-track">
        <span style={{ width: `${Math.min(share, 1) * 100}%`, minWidth: share > 0 ? 2 : 0 }} />
      </span>
      {children ?? percent(share)}
    </span>
  );
}

export function Kind({ kind }: { kind: string }) {
  return (
    <span
      class="wf-kind"
      title={`${kind}: ${KINDS[kind].meaning}`}
      style={{ "--wf-kind": KINDS[kind].colour }}
    >
      {kind}
    </span>
  );
}

export function TypeGlyph({ column }: { column: number }) {
  const type = useTrait("fills")?.columns[column].type;
  if (!type || !(type in TYPES)) return null;
  return (
    <span class="wf-glyph" title={`${type}: ${TYPES[type].meaning}`} aria-hidden>
      {TYPES[type].glyph}
    </span>
  );
}

export function sourceNames({ kind, sources }: Association, shape: Shape): string {
  if (kind === "SIMILAR") return "similar rows";
  return sources.map((source) => shape.columns[source].name).join(", ") || "its own values";
}

/** Stands in for an answer that has not come, or that failed. */
export function Waiting({ error }: { error?: string }) {
  return error ? (
    <p class="wf-failure" role="alert">
      {error}
    </p>
  ) : (
    <p class="wf-hint">Working…</p>
  );
}
