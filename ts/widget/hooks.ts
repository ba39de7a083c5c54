import { createContext, type RefObject } from "preact";
import { useContext, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import { messageOf } from "../format";
import type { Kernel } from "./kernel";
import type { Requests, Traits } from "./protocol";

export const KernelContext = createContext<Kernel>(null as never);

export const useKernel = (): Kernel => useContext(KernelContext);

const useRedraw = (): (() => void) => useReducer<number, void>((draws) => draws + 1, 0)[1];

export function useTrait<Name extends keyof Traits>(name: Name): Traits[Name] {
  const { model } = useKernel();
  const redraw = useRedraw();
  useLayoutEffect(() => {
    model.on(`change:${name}`, redraw);
    return () => model.off(`change:${name}`, redraw);
  }, [model, name]);
  return model.get(name);
}

// After an edit, charts let the table have the kernel first.
const CHARTS = ["column", "evidence", "gaps"];
const CHARTS_AFTER_MS = 120;

export interface Answer<Value> {
  answer?: Value;
  error?: string;
}

/**
 * The kernel's answer to a question, asked again when the arguments or the fills change.
 *
 * One request is in flight at a time, so fast scrolling cannot queue up work, and the last answer
 * stays until the next arrives. Null arguments ask nothing.
 */
export function useAnswer<Name extends keyof Requests>(
  name: Name,
  args: Requests[Name][0] | null,
): Answer<Requests[Name][1]> {
  const kernel = useKernel();
  const question = JSON.stringify([args, useTrait("fills")?.version, useTrait("flagged")]);
  const [latest, setLatest] = useState<Answer<Requests[Name][1]> & { question?: string }>({});
  const inFlight = useRef(false);
  useLayoutEffect(() => {
    if (args === null || inFlight.current || latest.question === question) return;
    const settle = (outcome: Answer<Requests[Name][1]>) => {
      inFlight.current = false;
      setLatest({ ...outcome, question });
    };
    const ask = () => {
      inFlight.current = true;
      kernel.ask(name, args).then(
        (answer) => settle({ answer }),
        (error) => settle({ error: messageOf(error) }),
      );
    };
    if (!latest.answer || !CHARTS.includes(name)) return ask();
    const timer = setTimeout(ask, CHARTS_AFTER_MS);
    return () => clearTimeout(timer);
  }, [question, latest]);
  return args === null ? {} : latest;
}

/** Tells whether an association is on, showing a click at once although the fills lag behind. */
export function useEnabled(): (id: string) => boolean {
  const { unanswered, onUnanswered } = useKernel();
  const redraw = useRedraw();
  useLayoutEffect(() => {
    onUnanswered.add(redraw);
    return () => void onUnanswered.delete(redraw);
  }, []);
  const { switches } = useTrait("choices");
  const disabled = useTrait("disabled");
  const settled = useTrait("status").state === "ready";
  const off = new Set(disabled);
  for (const [id, on] of [...Object.entries(settled ? {} : switches), ...unanswered]) {
    if (on) off.delete(id);
    else off.add(id);
  }
  // The same function for as long as it gives the same answers, since a new one restyles the graph.
  return useMemo(() => (id) => !off.has(id), [JSON.stringify([...off].sort())]);
}

/** An element's size while it is in view. It is a new object each time the element reappears. */
export function useSize(element: RefObject<HTMLElement>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => {
      if (target.clientWidth) setSize({ width: target.clientWidth, height: target.clientHeight });
    });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  return size;
}
