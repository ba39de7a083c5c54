import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";

/** Adds a code cell below the active one. */
export function insertCell({ content }: NotebookPanel, code: string): void {
  NotebookActions.insertBelow(content);
  NotebookActions.changeCellType(content, "code");
  content.activeCell?.model.sharedModel.setSource(code);
}

/** Explores a frame in a new cell, for front ends that have no tabs. */
export function exploreInCell(notebook: NotebookPanel, name: string): void {
  insertCell(notebook, `import whyfill\n\nwhyfill.explore(${name})`);
  void NotebookActions.run(notebook.content, notebook.sessionContext);
}
