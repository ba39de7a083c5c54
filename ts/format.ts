export const count = (value: number): string => value.toLocaleString("en-US");

export const plural = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** A share as a percentage that never rounds a few down to none. */
export const percent = (share: number): string =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
