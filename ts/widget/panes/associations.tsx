import { useMemo, useState } from "preact/hooks";
import { count } from "../../format";
import { Kind, Meter, sourceNames, Switch, Waiting } from "../controls";
import { useEnabled, useKernel, useTrait } from "../hooks";

const PAGE = 100;
const HEADINGS = { on: "On", from: "From", to: "To", kind: "Kind", strength: "Strength" };

export function AssociationsPane() {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const associations = useTrait("associations");
  const selected = useTrait("selection").association;
  const learned = useTrait("graph") !== null;
  const enabled = useEnabled();
  const [sort, setSort] = useState({ by: "strength" as keyof typeof HEADINGS, sign: -1 });
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE);

  const entries = useMemo(
    () =>
      associations
        .map((association) => ({
          ...association,
          on: Number(enabled(association.id)),
          from: sourceNames(association, shape),
          to: shape.columns[association.target].name,
        }))
        .filter(({ from, to, kind }) =>
          `${from} ${to} ${kind}`.toLowerCase().includes(search.toLowerCase()),
        )
        .sort(({ [sort.by]: a }, { [sort.by]: b }) => sort.sign * (+(a > b) - +(a < b))),
    [associations, enabled, search, sort],
  );

  if (!learned) return <Waiting />;
  return (
    <div class="wf-pane">
      <input
        type="search"
        class="wf-search"
        aria-label="Find associations"
        placeholder="Find a column or kind"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <table class="wf-list" aria-label="Associations">
        <thead>
          <tr>
            {(Object.keys(HEADINGS) as (keyof typeof HEADINGS)[]).map((by) => (
              <th aria-sort={by !== sort.by ? "none" : sort.sign > 0 ? "ascending" : "descending"}>
                <button onClick={() => setSort({ by, sign: by === sort.by ? -sort.sign : 1 })}>
                  {HEADINGS[by]}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.slice(0, limit).map(({ id, on, from, to, kind, strength }) => (
            <tr
              key={id}
              aria-current={id === selected}
              class={on ? "" : "wf-off"}
              onClick={() => kernel.selectAssociation(id)}
            >
              <td>
                <Switch id={id} enabled={on > 0} />
              </td>
              <td class="wf-name" title={from}>
                <button aria-label={`Evidence for ${id}`}>{from}</button>
              </td>
              <td class="wf-name" title={to}>
                {to}
              </td>
              <td>
                <Kind kind={kind} />
              </td>
              <td>
                <Meter share={strength} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {entries.length === 0 && <p class="wf-hint">No associations.</p>}
      {entries.length > limit && (
        <button class="wf-link wf-more" onClick={() => setLimit(limit + PAGE)}>
          Show more of {count(entries.length)}
        </button>
      )}
    </div>
  );
}
