import type { AnyModel } from "@anywidget/types";
import { messageOf } from "../format";
import type { Requests, Selection, Traits } from "./protocol";

interface Reply {
  id: string;
  answer?: unknown;
  error?: string;
}

/** One view's line to its explorer in the kernel. */
export class Kernel {
  // Replies reach every view of the widget, so each view numbers its requests apart.
  private readonly prefix = Math.random().toString(36).slice(2);
  private sent = 0;
  private readonly waiting = new Map<string, (reply: Reply) => void>();
  /** Toggles that the kernel has not answered yet, oldest first. */
  unanswered: (readonly [id: string, value: boolean])[] = [];
  readonly onUnanswered = new Set<() => void>();

  constructor(readonly model: AnyModel<Traits>) {
    model.on("msg:custom", this.receive);
  }

  ask<Name extends keyof Requests>(
    name: Name,
    args: Requests[Name][0],
  ): Promise<Requests[Name][1]> {
    const id = `${this.prefix}-${this.sent++}`;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ answer, error }) =>
        error === undefined ? resolve(answer as Requests[Name][1]) : reject(new Error(error)),
      );
      this.model.send({ id, name, args });
    });
  }

  /** Sends a request whose only answer of interest is a failure. */
  tell<Name extends keyof Requests>(name: Name, args: Requests[Name][0]): void {
    this.ask(name, args).catch(this.complain);
  }

  /** Switches an association. The page shows it at once, so a second click switches it back. */
  toggle(subject: string, value: boolean): void {
    const update = (unanswered: Kernel["unanswered"]) => {
      this.unanswered = unanswered;
      this.onUnanswered.forEach((listener) => listener());
    };
    update([...this.unanswered, [subject, value]]);
    void this.ask("edit", { kind: "toggle", subject, value })
      .catch(this.complain)
      .then(() => update(this.unanswered.slice(1)));
  }

  set<Name extends keyof Traits>(name: Name, value: Traits[Name]): void {
    this.model.set(name, value);
    this.model.save_changes();
  }

  selectCell(row: number, column: number): void {
    this.set("selection", { show: "cell", row, column, association: null });
  }

  selectColumn(column: number): void {
    this.set("selection", { show: "column", row: null, column, association: null });
  }

  selectAssociation(association: string): void {
    this.select({ show: "association", association });
  }

  selectNothing(): void {
    this.select({ row: null, column: null, association: null });
  }

  select(change: Partial<Selection>): void {
    this.set("selection", { ...this.model.get("selection"), ...change });
  }

  readonly complain = (error: unknown): void => this.set("problem", messageOf(error));

  dispose(): void {
    this.model.off("msg:custom", this.receive);
  }

  private readonly receive = (reply: Reply): void => {
    this.waiting.get(reply.id)?.(reply);
    this.waiting.delete(reply.id);
  };
}
