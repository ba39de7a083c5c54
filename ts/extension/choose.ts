import { InputDialog, showErrorMessage } from "@jupyterlab/apputils";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { listFrames } from "./frames";

/** Asks which of a notebook's DataFrames to explore. */
export async function chooseFrame(notebook: NotebookPanel | null): Promise<string | null> {
  const title = "Explore a DataFrame";
  const { frames, advice } = await listFrames(notebook);
  if (advice) {
    await showErrorMessage(title, advice);
    return null;
  }
  return (await InputDialog.getItem({ title, items: frames.map(({ name }) => name) })).value;
}
