import { Kind, Meter, sourceNames, Switch } from "../controls";
import { useEnabled, useKernel, useTrait } from "../hooks";
import type { Association } from "../protocol";

/** Associations into one column, each with its switch. */
export function Sources({ title, keep }: { title: string; keep: (one: Association) => boolean }) {
  const kernel = useKernel();
  const shape = useTrait("shape");
  const enabled = useEnabled();
  const sources = useTrait("associations").filter(keep);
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
                  {sourceNames(source, shape)}
                </button>
              </td>
              <td>
                <Kind kind={source.kind} />
              </td>
              <td>
                <Meter share={source.strength} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
