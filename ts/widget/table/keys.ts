type Move = (rank: number, column: number) => [number, number];

/** Where a key takes the selection in a grid of this size, or null if the key is not for it. */
export function destination(
  event: KeyboardEvent,
  rows: number,
  columns: number,
  page: number,
): Move | null {
  const far = event.ctrlKey || event.metaKey;
  const steps: Record<string, [number, number] | undefined> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: far ? [-rows, 0] : [0, -columns],
    End: far ? [rows, 0] : [0, columns],
  };
  const step = steps[event.key];
  if (!step) return null;
  const within = (value: number, length: number) => Math.max(Math.min(value, length - 1), 0);
  return (rank, column) => [within(rank + step[0], rows), within(column + step[1], columns)];
}
