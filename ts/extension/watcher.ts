import type { ISessionContext } from "@jupyterlab/apputils";
import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { Debouncer } from "@lumino/polling";
import { Signal } from "@lumino/signaling";
import type { Widget } from "@lumino/widgets";

const QUIET_MS = 200;
const GONE = ["restarting", "autorestarting", "terminating", "dead"];

interface View extends Widget {
  /** Asks the kernel, and shows the answer. */
  refresh(): Promise<void>;
  /** Shows that what the kernel held is gone. */
  reset(): void;
}

/**
 * Keeps a view in step with a notebook's variables.
 *
 * It asks only while the view is visible and the kernel has been idle for a moment, so that no
 * question comes between a user's cells.
 */
export class Watcher {
  notebook: NotebookPanel | null = null;
  private stale = true;
  private readonly soon = new Debouncer(() => this.refresh(), QUIET_MS);

  constructor(private readonly view: View) {
    view.disposed.connect(() => Signal.clearData(this));
  }

  follow(notebook: NotebookPanel | null): void {
    Signal.disconnectReceiver(this);
    this.notebook = notebook;
    notebook?.sessionContext.statusChanged.connect((session) => this.onStatus(session), this);
    notebook?.sessionContext.kernelChanged.connect(() => this.reset(), this);
    NotebookActions.executed.connect(() => this.invalidate(), this);
    this.invalidate();
  }

  invalidate(): void {
    this.stale = true;
    void this.soon.invoke();
  }

  private reset(): void {
    this.view.reset();
    this.invalidate();
  }

  private onStatus({ session }: ISessionContext): void {
    if (!session?.kernel || GONE.includes(session.kernel.status)) this.reset();
    else if (this.stale) void this.soon.invoke();
  }

  private refresh(): void {
    const kernel = this.notebook?.sessionContext.session?.kernel;
    if (!this.view.isVisible || (kernel && kernel.status !== "idle")) return;
    this.stale = false;
    void this.view.refresh();
  }
}
