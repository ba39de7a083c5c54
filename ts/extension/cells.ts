import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";

/**
 * Adds a code cell where its variables exist: below the cell that holds `origin`, or else below
 * the last one that has run.
 */
export function insertCell({ content }: NotebookPanel, code: string, origin?: Node): void {
  const holder = content.widgets.findIndex(({ node }) => node.contains(origin ?? null));
  const lastRun = content.widgets.findLastIndex(
    ({ model: { sharedModel } }) => "execution_count" in sharedModel && sharedModel.execution_count,
  );
  const above = [holder, lastRun, content.widgets.length - 1].find((index) => index >= 0) ?? -1;
  content.model?.sharedModel.insertCell(above + 1, { cell_type: "code", source: code });
  content.deselectAll();
  content.activeCellIndex = above + 1;
  void content.scrollToItem(above + 1);
}

/** Explores a frame in a new cell, for front ends that have no tabs. */
export function exploreInCell(notebook: NotebookPanel, name: string): void {
  insertCell(notebook, `import whyfill\n\nwhyfill.explore(${name})`);
  void NotebookActions.run(notebook.content, notebook.sessionContext);
}
