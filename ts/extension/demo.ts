import type { JupyterFrontEnd } from "@jupyterlab/application";
import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import demo from "../../src/whyfill/demo/whyfill-demo.ipynb";

/** Makes a new notebook with the demo's cells, and runs it. */
export async function openDemo(app: JupyterFrontEnd, cwd: string): Promise<void> {
  const { contents } = app.serviceManager;
  const { path } = await contents.newUntitled({ path: cwd, type: "notebook" });
  await contents.save(path, { type: "notebook", format: "json", content: demo });
  const notebook = (await app.commands.execute("docmanager:open", { path })) as NotebookPanel;
  await notebook.context.ready;
  await notebook.sessionContext.ready;
  await NotebookActions.runAll(notebook.content, notebook.sessionContext);
}
