import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../format";

const PAGE = 100;

interface Props<Field extends string, Entry> {
  label: string;
  placeholder: string;
  headings: Record<Field, string>;
  entries: Entry[];
  /** The text that a search looks in. */
  text: (entry: Entry) => string;
  children: (entry: Entry) => ComponentChildren;
}

/** A table that can be searched, and sorted by any heading. Numbers sort largest first. */
export function List<Field extends string, Entry extends Record<Field, string | number>>(
  props: Props<Field, Entry>,
) {
  const [sort, setSort] = useState<{ by: Field; sign: number } | null>(null);
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE);

  const entries = props.entries.filter((entry) =>
    props.text(entry).toLowerCase().includes(search.toLowerCase()),
  );
  if (sort) entries.sort(({ [sort.by]: a }, { [sort.by]: b }) => sort.sign * (+(a > b) - +(a < b)));
  const sortBy = (by: Field) => {
    const first = typeof entries[0]?.[by] === "number" ? -1 : 1;
    setSort({ by, sign: by === sort?.by ? -sort.sign : first });
  };

  return (
    <div class="wf-pane">
      <input
        type="search"
        class="wf-search"
        aria-label={props.placeholder}
        placeholder={props.placeholder}
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <table class="wf-list" aria-label={props.label}>
        <thead>
          <tr>
            {(Object.keys(props.headings) as Field[]).map((by) => (
              <th aria-sort={by !== sort?.by ? "none" : sort.sign > 0 ? "ascending" : "descending"}>
                <button onClick={() => sortBy(by)}>{props.headings[by]}</button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{entries.slice(0, limit).map(props.children)}</tbody>
      </table>
      {entries.length === 0 && <p class="wf-hint">None found.</p>}
      {entries.length > limit && (
        <button class="wf-link wf-more" onClick={() => setLimit(limit + PAGE)}>
          Show more of {count(entries.length)}
        </button>
      )}
    </div>
  );
}
