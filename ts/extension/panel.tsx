import type { ISessionContext } from "@jupyterlab/apputils";
import { type INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { Debouncer } from "@lumino/polling";
import { Widget } from "@lumino/widgets";
import { render } from "preact";
import { FrameList } from "./frame-list";
import { isGone, listFrames, type Listing, none } from "./frames";
import { icon } from "./icon";

const QUIET_MS = 200;

/** The side panel. It asks the kernel only while it is visible and the kernel is idle. */
export class FramesPanel extends Widget {
  notebook: NotebookPanel | null = null;
  private stale = true;
  private readonly refresher = new Debouncer(() => this.refresh(), QUIET_MS);

  constructor(
    notebooks: INotebookTracker,
    private readonly open: (notebook: NotebookPanel, name: string) => void,
  ) {
    super();
    this.id = "whyfill-frames";
    this.title.icon = icon;
    this.title.caption = "whyfill: DataFrames and their gaps";
    this.addClass("wf-frames");
    notebooks.currentChanged.connect((_, notebook) => this.follow(notebook));
    NotebookActions.executed.connect(() => this.invalidate());
    this.follow(notebooks.currentWidget);
    this.reset();
  }

  follow(notebook: NotebookPanel | null): void {
    if (notebook === this.notebook) return;
    this.notebook?.sessionContext.statusChanged.disconnect(this.onStatus);
    this.notebook?.sessionContext.kernelChanged.disconnect(this.reset);
    this.notebook = notebook;
    notebook?.sessionContext.statusChanged.connect(this.onStatus);
    notebook?.sessionContext.kernelChanged.connect(this.reset);
    this.reset();
  }

  invalidate(): void {
    this.stale = true;
    void this.refresher.invoke();
  }

  protected onAfterShow(): void {
    this.invalidate();
  }

  private readonly reset = (): void => {
    this.draw(none("Waiting for the kernel…"));
    this.invalidate();
  };

  private readonly onStatus = (session: ISessionContext): void => {
    if (isGone(session)) this.reset();
    else if (this.stale) void this.refresher.invoke();
  };

  private refresh(): void {
    const { notebook } = this;
    const kernel = notebook?.sessionContext.session?.kernel;
    if (!this.isVisible || (kernel && kernel.status !== "idle")) return;
    this.stale = false;
    void listFrames(notebook).then((listing) => notebook === this.notebook && this.draw(listing));
  }

  private draw(listing: Listing): void {
    const { notebook } = this;
    render(
      <FrameList
        notebook={notebook?.title.label ?? ""}
        listing={listing}
        onOpen={(name) => this.open(notebook!, name)}
      />,
      this.node,
    );
  }
}
