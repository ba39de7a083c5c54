import type { NotebookPanel } from "@jupyterlab/notebook";
import { OutputAreaModel, SimplifiedOutputArea } from "@jupyterlab/outputarea";
import type { Message } from "@lumino/messaging";
import { Panel, Widget } from "@lumino/widgets";
import { DECISIONS } from "../events";
import { messageOf } from "../format";
import { icon } from "./icon";
import { call, evaluate } from "./kernel";
import { Watcher } from "./watcher";

/**
 * A main-area tab with the explorer of one variable.
 *
 * It keeps a copy of the user's decisions in the browser, and hands them back whenever the kernel
 * has to make the explorer anew: after a restart, after the tab was closed, or when the variable
 * has changed.
 */
export class ExplorerTab extends Panel {
  private readonly watcher = new Watcher(this);
  /** The display data of the explorer in view, as JSON. */
  private shown = "";

  constructor(
    public path: string,
    readonly name: string,
  ) {
    super();
    this.id = `whyfill-${encodeURIComponent(path)}-${name}`;
    this.title.label = name;
    this.title.caption = `${name} in ${path}`;
    this.title.icon = icon;
    this.title.closable = true;
    this.node.tabIndex = -1;
    this.addClass("wf-tab");
    this.node.addEventListener(DECISIONS, (event) =>
      sessionStorage.setItem(this.id, (event as CustomEvent<string>).detail),
    );
    this.say("Waiting for the kernel…");
  }

  get notebook(): NotebookPanel | null {
    return this.watcher.notebook;
  }

  async connect(notebook: NotebookPanel): Promise<void> {
    notebook.disposed.connect(() => this.dispose(), this);
    notebook.context.pathChanged.connect((_, path) => (this.path = path), this);
    await notebook.sessionContext.ready;
    if (this.isDisposed) return;
    this.watcher.follow(notebook);
    await this.refresh();
  }

  /** Shows the explorer of the variable as it is now. */
  async refresh(): Promise<void> {
    const kernel = this.notebook?.sessionContext.session?.kernel;
    if (!kernel) return this.reset();
    try {
      const saved = sessionStorage.getItem(this.id) ?? "";
      const bundle = await evaluate<Record<string, string>>(
        kernel,
        call("open_tab", this.name, saved),
      );
      if (this.isDisposed) return;
      if (!bundle) return this.reset();
      if (this.shown === JSON.stringify(bundle)) return;
      const model = new OutputAreaModel({ trusted: true });
      this.display(
        new SimplifiedOutputArea({ model, rendermime: this.notebook.content.rendermime }),
      );
      model.add({ output_type: "display_data", data: bundle, metadata: {} });
      this.shown = JSON.stringify(bundle);
    } catch (error) {
      this.say(`Cannot explore ${this.name}. ${messageOf(error)}`);
    }
  }

  dispose(): void {
    if (this.isDisposed) return;
    const kernel = this.notebook?.sessionContext.session?.kernel;
    // A kernel that cannot answer has no widgets left to free.
    if (kernel) evaluate(kernel, call("close_tab", this.name)).catch(() => undefined);
    super.dispose();
  }

  protected onCloseRequest(message: Message): void {
    super.onCloseRequest(message);
    this.dispose();
  }

  protected onActivateRequest(): void {
    this.node.focus();
  }

  protected onAfterShow(): void {
    this.watcher.invalidate();
  }

  reset(): void {
    this.say(
      `The kernel has no DataFrame named ${this.name} at the moment. ` +
        "Run the cells that make it, and the explorer comes back with your decisions.",
    );
  }

  private say(text: string): void {
    this.shown = "";
    const note = new Widget({ node: document.createElement("p") });
    note.node.textContent = text;
    this.display(note);
  }

  private display(content: Widget): void {
    if (this.isDisposed) return;
    this.widgets[0]?.dispose();
    this.addWidget(content);
  }
}
