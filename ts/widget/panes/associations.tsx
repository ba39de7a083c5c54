import { Kind, Meter, sourceNames, Switch, Waiting } from "../controls";
import { useEnabled, useKernel, useTrait } from "../hooks";
import { List } from "./list";

const HEADINGS = { on: "On", from: "From", to: "To", kind: "Kind", strength: "Strength" };

export function AssociationsPane() {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const selected = useTrait("selection").association;
  const learned = useTrait("graph") !== null;
  const enabled = useEnabled();
  const entries = useTrait("associations").map((association) => ({
    ...association,
    on: Number(enabled(association.id)),
    from: sourceNames(association, shape),
    to: shape.columns[association.target].name,
  }));

  if (!learned) return <Waiting />;
  return (
    <List
      label="Associations"
      placeholder="Find a column or kind"
      headings={HEADINGS}
      entries={entries}
      text={({ from, to, kind }) => `${from} ${to} ${kind}`}
    >
      {({ id, on, from, to, kind, strength }) => (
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
      )}
    </List>
  );
}
