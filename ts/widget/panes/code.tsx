import { useRef } from "preact/hooks";
import { useTrait } from "../hooks";

export function CodePane() {
  const { code } = useTrait("choices");
  const block = useRef<HTMLPreElement>(null);
  // Pages served over plain HTTP have no clipboard: there the code is left selected.
  const copy = () => {
    getSelection()?.selectAllChildren(block.current!);
    void navigator.clipboard?.writeText(code);
  };
  return (
    <div class="wf-pane wf-code">
      <pre ref={block} tabIndex={0} aria-label="Code">
        {code}
      </pre>
      <button class="wf-button" onClick={copy}>
        Copy
      </button>
    </div>
  );
}
