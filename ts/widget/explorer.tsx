import type { RenderProps } from "@anywidget/types";
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { announce, DECISIONS } from "../events";
import { Choice } from "./controls";
import { Divider } from "./divider";
import { GraphPane } from "./graph/pane";
import { Header } from "./header";
import { KernelContext, useAnswer, useKernel, useTrait } from "./hooks";
import { Inspector } from "./inspector/inspector";
import { Kernel } from "./kernel";
import { AssociationsPane } from "./panes/associations";
import { CodePane } from "./panes/code";
import { ColumnsPane } from "./panes/columns";
import { GapsPane } from "./panes/gaps";
import type { Traits } from "./protocol";
import { Problem, StatusBar } from "./status";
import { TablePane } from "./table/pane";
import "./styles/index.css";

const PANES = {
  graph: "Graph",
  columns: "Columns",
  associations: "Associations",
  gaps: "Gaps",
  code: "Code",
};

/** JupyterLab would cancel the Enter that submits a form. */
function keepEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.stopPropagation();
}

function Explorer({ host }: { host: HTMLElement }) {
  const { model } = useKernel();
  const { saved } = useTrait("choices");
  const [pane, setPane] = useState<keyof typeof PANES>("graph");
  const [connected, setConnected] = useState(true);
  const [across, setAcross] = useState(68);
  const [down, setDown] = useState(55);
  const { row, column } = useTrait("selection");
  const ready = useTrait("fills") !== null;
  const cell = useAnswer("cell", ready && row !== null && column !== null ? { row, column } : null);
  useEffect(() => void announce(host, DECISIONS, saved), [saved]);
  useEffect(() => model.on("comm_live_update", () => setConnected(false)), []);

  if (!connected) {
    return (
      <div class="wf-explorer wf-disconnected">
        <p role="alert">
          This explorer's kernel has stopped. Run its cell again to start afresh, or keep your
          decisions as this code.
        </p>
        <CodePane />
      </div>
    );
  }
  return (
    // Without the attribute, a notebook takes the table's arrow keys for its own commands.
    <div class="wf-explorer" data-lm-suppress-shortcuts="true" onKeyDown={keepEnter}>
      <Header onShowCode={() => setPane("code")} />
      <Problem />
      <div class="wf-body" style={{ "--wf-across": `${across}%`, "--wf-down": `${down}%` }}>
        <section class="wf-views" aria-label="Views">
          <Choice class="wf-tabs" label="View" value={pane} options={PANES} onChange={setPane} />
          <GraphPane hidden={pane !== "graph"} used={cell.answer?.used} />
          {pane === "columns" && <ColumnsPane />}
          {pane === "associations" && <AssociationsPane />}
          {pane === "gaps" && <GapsPane />}
          {pane === "code" && <CodePane />}
        </section>
        <Divider label="Height of the table" orientation="horizontal" at={down} onMove={setDown} />
        <TablePane />
        <Divider
          label="Width of the inspector"
          orientation="vertical"
          at={across}
          onMove={setAcross}
        />
        <Inspector cell={cell} />
      </div>
      <StatusBar />
    </div>
  );
}

export default {
  render({ model, el }: RenderProps<Traits>) {
    const kernel = new Kernel(model);
    el.classList.add("wf-host");
    render(
      <KernelContext.Provider value={kernel}>
        <Explorer host={el} />
      </KernelContext.Provider>,
      el,
    );
    return () => {
      render(null, el);
      kernel.dispose();
    };
  },
};
