import type { Core } from "cytoscape";
import { useEffect, useState } from "preact/hooks";
import type { RefObject } from "preact";
import { useKernel } from "../hooks";

interface CytoscapeView {
  el: HTMLElement;
  cytoscape_obj: Core;
  displayed: Promise<unknown>;
  trigger(event: string): void;
  remove(): void;
}

interface WidgetManager {
  get_model(id: string): Promise<unknown>;
  create_view(model: unknown): Promise<CytoscapeView>;
}

/** Shows the kernel's ipycytoscape widget inside `container`, and gives its Cytoscape instance. */
export function useCytoscape(container: RefObject<HTMLElement>, widget?: string): Core | null {
  const kernel = useKernel();
  const [cy, setCy] = useState<Core | null>(null);
  useEffect(() => {
    if (!widget) return;
    const manager = kernel.model.widget_manager as unknown as WidgetManager;
    let wanted = true;
    const shown = (async () => {
      const view = await manager.create_view(await manager.get_model(widget));
      if (!wanted) return view;
      container.current!.append(view.el);
      view.trigger("displayed");
      await view.displayed;
      setCy(view.cytoscape_obj);
      return view;
    })().catch((error) => {
      // The kernel closes a graph as soon as it has made the next.
      if (wanted && kernel.model.get("graph")?.widget === widget) kernel.complain(error);
    });
    return () => {
      wanted = false;
      setCy(null);
      void shown.then((view) => {
        view?.cytoscape_obj?.destroy();
        view?.remove();
      });
    };
  }, [widget]);
  return cy;
}
