import type { NotebookPanel } from "@jupyterlab/notebook";
import { messageOf } from "../format";
import { evaluate, type Frame, FRAMES } from "./kernel";

/** A notebook's DataFrames, or advice when there are none to show. */
export interface Listing {
  frames: Frame[];
  advice?: string;
}

export const none = (advice: string): Listing => ({ frames: [], advice });

export async function listFrames(notebook: NotebookPanel | null): Promise<Listing> {
  if (!notebook) return none("Open a notebook to see its DataFrames.");
  const kernel = notebook.sessionContext.session?.kernel;
  if (!kernel) return none("This notebook has no kernel. Start one to see its DataFrames.");
  try {
    const { language_info } = await kernel.info;
    if (language_info.name !== "python") return none("whyfill needs a Python kernel.");
    const frames = await evaluate<Frame[]>(kernel, FRAMES);
    return frames?.length ? { frames } : none("No DataFrames yet. Run a cell that makes one.");
  } catch (error) {
    return none(messageOf(error));
  }
}
