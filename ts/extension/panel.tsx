import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import { Widget } from "@lumino/widgets";
import { render } from "preact";
import { FrameList } from "./frame-list";
import { listFrames, type Listing, none } from "./frames";
import { icon } from "./icon";
import { Watcher } from "./watcher";

/** The side panel, which lists the DataFrames of one notebook. */
export class FramesPanel extends Widget {
  readonly watcher = new Watcher(this);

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
    this.watcher.follow(notebooks.currentWidget);
    this.reset();
  }

  get notebook(): NotebookPanel | null {
    return this.watcher.notebook;
  }

  follow(notebook: NotebookPanel | null): void {
    if (notebook === this.notebook) return;
    this.watcher.follow(notebook);
    this.reset();
  }

  async refresh(): Promise<void> {
    const { notebook } = this;
    const listing = await listFrames(notebook);
    if (notebook === this.notebook) this.draw(listing);
  }

  reset(): void {
    this.draw(none("Waiting for the kernel…"));
  }

  protected onAfterShow(): void {
    this.watcher.invalidate();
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
