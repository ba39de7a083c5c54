import { count } from "../format";
import { useKernel, useTrait } from "./hooks";

const HINT = "Click a marked cell to see why. Double-click an arrow to switch it off.";

export function Problem() {
  const kernel = useKernel();
  const problem = useTrait("problem");
  if (!problem) return null;
  return (
    <div class="wf-problem wf-line" role="alert">
      <span>{problem}</span>
      <button class="wf-button" onClick={() => kernel.set("problem", "")}>
        Dismiss
      </button>
    </div>
  );
}

export function StatusBar() {
  const kernel = useKernel();
  const { state, label, share } = useTrait("status");
  const change = useTrait("change");
  const version = useTrait("fills")?.version;
  const { name, rows, columns } = useTrait("shape");
  return (
    <footer class="wf-status wf-line" data-state={state} data-version={version}>
      <span class="wf-change" role="status" title={change}>
        {state === "ready" && (change || <span class="wf-hint">{HINT}</span>)}
        {state === "working" && `${label}…`}
        {state === "stopped" && "Stopped. The fills do not follow your decisions yet."}
      </span>
      {state === "working" && (
        <span class="wf-line wf-progress">
          <progress value={share} aria-label="Progress" />
          <button class="wf-link" onClick={() => kernel.tell("cancel", {})}>
            Cancel
          </button>
        </span>
      )}
      {state === "stopped" && (
        <button class="wf-link" onClick={() => kernel.tell("resume", {})}>
          Resume
        </button>
      )}
      <span class="wf-hint">
        {name && `${name}: `}
        {count(rows)} × {count(columns.length)}
      </span>
    </footer>
  );
}
