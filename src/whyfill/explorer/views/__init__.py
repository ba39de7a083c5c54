"""What the browser draws, as plain JSON values. `ts/widget/protocol.ts` gives their types."""
