/** What the kernel and the browser share. Rows and columns are positions in the table. */

export interface Selection {
  show: "cell" | "column" | "association";
  row: number | null;
  column: number | null;
  association: string | null;
}

/** The table as it was given. Its longest texts come from a sample of rows. */
export interface Shape {
  name: string | null;
  rows: number;
  longest_label: string;
  columns: { name: string; longest: string }[];
  types: string[];
}

export type Action = "fill" | "leave" | "constant" | "ignore";

/** What the user has asked for, which the fills may not show yet. */
export interface Choices {
  method: string;
  undo: string | null;
  redo: string | null;
  columns: { type: string | null; action: Action; constant: string | null; marked: string[] }[];
  switches: Record<string, boolean>;
  code: string;
  saved: string;
}

export interface Counts {
  missing: number;
  filled: number;
  left: number;
}

export interface Fills extends Counts {
  version: number;
  columns: (Counts & { type: string; why: string })[];
}

export interface Association {
  id: string;
  kind: string;
  sources: number[];
  target: number;
  strength: number;
}

export interface ExpectedError {
  error: string;
  plain: string;
  ratio: number;
}

export interface Diagnosis {
  cause: string;
  suspects: string[];
}

export interface Status {
  state: "ready" | "working" | "stopped";
  label: string;
  share: number;
}

export interface GraphSource {
  widget: string;
  /** The column that is drawn alone with its neighbours, in a table too wide to draw whole. */
  hub: number | null;
}

/** The widget's synchronised traits. */
export interface Traits {
  shape: Shape;
  choices: Choices;
  fills: Fills | null;
  associations: Association[];
  disabled: string[];
  errors: (ExpectedError | null)[];
  diagnosis: Diagnosis[];
  flagged: { count: number; version: number } | null;
  change: string;
  status: Status;
  problem: string;
  graph: GraphSource | null;
  selection: Selection;
  variable: string;
  indicators: boolean;
}

export type Edit =
  | { kind: "method"; value: string }
  | { kind: "toggle"; subject: string; value: boolean }
  | { kind: "type"; column: number; value: string }
  | { kind: "action"; column: number; value: Exclude<Action, "constant"> }
  | { kind: "constant"; column: number; value: string }
  | { kind: "mark"; column: number; subject: string; value: boolean }
  | { kind: "override"; column: number; row: number; value: string | null };

export type Mark = "observed" | "pending" | "filled" | "left" | "overridden" | "flagged";

/** Which rows the table lists, and in what order. */
export interface Listing {
  keep: "all" | "gaps" | "left" | "flagged";
  column: number | null;
  uncertain_first: boolean;
}

export interface Row {
  position: number;
  label: string;
  cells: { text: string; mark: Mark; changed: boolean }[];
}

export interface Rows {
  total: number;
  start: number;
  first_column: number;
  rows: Row[];
}

/** A few rows shown beside something that they illustrate. */
export interface Excerpt {
  columns: number[];
  rows: Row[];
}

export interface Axis {
  title: string;
  dates: boolean;
}

export type Point = [number, number];

export type Chart =
  | { kind: "histogram"; x: Axis; edges: number[]; observed: number[]; filled: number[] }
  | { kind: "shares"; labels: string[]; observed: number[]; filled: number[] }
  | { kind: "scatter"; x: Axis; y: Axis; observed: Point[]; filled: Point[]; curve: Point[] }
  | { kind: "ranges"; x: Axis; groups: { label: string; marks: number[] }[] }
  | { kind: "table"; header: string[]; rows: string[][]; shades: number[][] };

export interface Figure {
  caption: string;
  chart: Chart;
}

/** An association behind a fill. Its weight is its effect as a share of the largest. */
export interface Use {
  id: string;
  weight: number;
}

export interface CellAnswer {
  row: number;
  column: number;
  label: string;
  text: string;
  mark: Mark;
  flag: string | null;
  html: string | null;
  used: Use[];
  similar: Excerpt | null;
}

export interface EvidenceAnswer {
  description: string;
  error: string;
  support: number;
  figures: Figure[];
}

export interface GapsAnswer {
  columns: number[];
  patterns: { columns: number[]; rows: number; examples: Row[] }[];
}

/** Each request's arguments and answer. */
export interface Requests {
  edit: [Edit, null];
  undo: [object, null];
  redo: [object, null];
  cancel: [object, null];
  resume: [object, null];
  write: [{ name: string; overwrite: boolean }, "written" | "exists"];
  rows: [{ listing: Listing; rows: [number, number]; columns: [number, number] }, Rows];
  rank: [{ listing: Listing; row: number }, number | null];
  cell: [{ row: number; column: number }, CellAnswer];
  column: [{ column: number }, Figure[]];
  evidence: [{ association: string }, EvidenceAnswer | null];
  gaps: [object, GapsAnswer];
}
