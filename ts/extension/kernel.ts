/** Calls to `whyfill.explorer.kernel`, written so that they leave no names in the kernel. */

import type { Kernel } from "@jupyterlab/services";

export interface Frame {
  name: string;
  rows: number;
  columns: number;
  missing: number;
  estimated: boolean;
}

interface Evaluated {
  status: "ok" | "error";
  data: { "application/json"?: { value: unknown } };
  ename: string;
  evalue: string;
}

const NOT_INSTALLED =
  "This kernel does not have whyfill. Choose a kernel that does, or run " +
  "“%pip install path/to/whyfill” in a cell, with the path of whyfill's source folder or wheel.";

/** A JSON string is also a Python string, whatever text it holds. */
export function call(name: string, ...args: string[]): string {
  const module = '__import__("importlib").import_module("whyfill.explorer.kernel")';
  return `${module}.${name}(${args.map((text) => JSON.stringify(text)).join(", ")})`;
}

/** Lists the frames. A kernel with no library for them is spared the import of whyfill. */
export const FRAMES =
  `${call("frames")} if {"pandas", "polars"} & __import__("sys").modules.keys() ` +
  `or not __import__("importlib.util").util.find_spec("whyfill") else None`;

/** The value of an expression that gives an `Answer`, or None. */
export async function evaluate<Value>(
  kernel: Kernel.IKernelConnection,
  expression: string,
): Promise<Value | null> {
  const { content } = await kernel.requestExecute({
    code: "",
    silent: true,
    stop_on_error: false,
    user_expressions: { expression },
  }).done;
  if (content.status !== "ok") throw new Error("The kernel did not answer. Try again.");
  const { status, data, ename, evalue } = content.user_expressions
    .expression as unknown as Evaluated;
  if (status === "ok") return (data["application/json"]?.value ?? null) as Value;
  throw new Error(evalue === "No module named 'whyfill'" ? NOT_INSTALLED : `${ename}: ${evalue}`);
}
