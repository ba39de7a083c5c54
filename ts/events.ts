/** DOM events by which an explorer talks to the extension, if there is one. Each carries a string. */

/** Asks for code to become a cell. The extension says that it did so with `preventDefault`. */
export const INSERT_CODE = "whyfill:insert-code";

/** Carries the user's decisions, in a form that the kernel can restore. */
export const DECISIONS = "whyfill:decisions";

/** Names a variable that has just been written. */
export const WRITTEN = "whyfill:written";

/** Sends an event up the page, and says whether a listener took it. */
export function announce(from: Element, name: string, detail: string): boolean {
  return !from.dispatchEvent(new CustomEvent(name, { bubbles: true, cancelable: true, detail }));
}
