const KEY_STEP = 3;
const [LEAST, MOST] = [15, 85];
const KEYS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

interface Props {
  label: string;
  orientation: "horizontal" | "vertical";
  /** Where it stands in its parent, in percent. */
  at: number;
  onMove: (at: number) => void;
}

/** The line between two panes, which the pointer or the arrow keys can move. */
export function Divider({ label, orientation, at, onMove }: Props) {
  const move = (to: number) => onMove(Math.min(Math.max(to, LEAST), MOST));
  return (
    <div
      class="wf-divider"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(at)}
      onKeyDown={(event) => {
        if (!(event.key in KEYS)) return;
        event.preventDefault();
        move(at + KEYS[event.key] * KEY_STEP);
      }}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { x, y, width, height } = currentTarget.parentElement!.getBoundingClientRect();
        move(100 * (orientation === "vertical" ? (clientX - x) / width : (clientY - y) / height));
      }}
    />
  );
}
