import { count, percent } from "../format";
import type { Listing } from "./frames";
import type { Frame } from "./kernel";

interface Props {
  notebook: string;
  listing: Listing;
  onOpen: (name: string) => void;
}

export function FrameList({ notebook, listing, onOpen }: Props) {
  return (
    <>
      <h2>DataFrames</h2>
      <p class="wf-notebook">{notebook}</p>
      {listing.advice && <p>{listing.advice}</p>}
      {listing.frames.map((frame) => (
        <Entry key={frame.name} frame={frame} onOpen={onOpen} />
      ))}
    </>
  );
}

function Entry({ frame, onOpen }: { frame: Frame; onOpen: Props["onOpen"] }) {
  const { name, rows, columns, missing, estimated } = frame;
  const share = missing / (rows * columns || 1);
  const counted = missing ? `${count(missing)} missing (${percent(share)})` : "no gaps";
  const sampled = missing ? `about ${percent(share)} missing` : "no gaps in a sample";
  return (
    <button class="wf-frame" title={`Explore ${name}`} onClick={() => onOpen(name)}>
      <b>{name}</b>
      <span>
        {count(rows)} × {count(columns)}
      </span>
      <span class="wf-frame-gaps">{estimated ? sampled : counted}</span>
      <span class="wf-frame-bar">
        {missing > 0 && <span style={{ width: `${share * 100}%` }} />}
      </span>
    </button>
  );
}
