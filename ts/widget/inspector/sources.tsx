import { Meter, sourceNames, Switch } from "../controls";
import { useEnabled, useKernel, useTrait } from "../hooks";
import { KINDS } from "../vocabulary";

/** Associations into one column, each with its switch. */
export function Sources({ title, ids }: { title: string; ids: string[] }) {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const enabled = useEnabled();
  const associations = useTrait("associations");
  const sources = [...new Set(ids)].flatMap(
    (id) => associations.find((one) => one.id === id) ?? [],
  );
  if (!sources.length) return null;
  return (
    <>
      <h4>{title}</h4>
      <table class="wf-list" aria-label={title}>
        <tbody>
          {sources.map((source) => (
            <tr key={source.id} class={enabled(source.id) ? "" : "wf-off"}>
              <td>
                <Switch id={source.id} enabled={enabled(source.id)} />
              </td>
              <td class="wf-name">
                <button title={source.id} onClick={() => kernel.selectAssociation(source.id)}>
                  {sourceNames(source, shape)} <small class="wf-hint">{source.kind}</small>
                </button>
              </td>
              <td style={{ "--wf-accent": KINDS[source.kind].colour }}>
                <Meter share={source.strength} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
