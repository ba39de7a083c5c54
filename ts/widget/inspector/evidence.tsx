import { plural } from "../../format";
import { Figures } from "../charts/figures";
import { Kind, Meter, sourceNames, Switch, Waiting } from "../controls";
import { useAnswer, useEnabled, useTrait } from "../hooks";

export function Evidence({ id }: { id: string }) {
  const shape = useTrait("shape");
  const association = useTrait("associations").find((each) => each.id === id);
  const enabled = useEnabled()(id);
  const { answer, error } = useAnswer("evidence", association ? { association: id } : null);
  if (!association) return <p class="wf-hint">The current model has no such association.</p>;
  return (
    <>
      <h3>
        {sourceNames(association, shape)} → {shape.columns[association.target].name}
      </h3>
      <div class="wf-line wf-settings">
        <Switch id={id} enabled={enabled} />
        <span>{enabled ? "In use" : "Switched off"}</span>
        <Kind kind={association.kind} />
      </div>
      {answer ? (
        <>
          <p class="wf-formula">{answer.description}</p>
          <Figures figures={answer.figures} />
          <dl>
            <dt>Strength</dt>
            <dd>
              <Meter share={association.strength} />
            </dd>
            {answer.error && (
              <>
                <dt>Held-out error</dt>
                <dd>{answer.error}</dd>
              </>
            )}
            <dt>Support</dt>
            <dd>{plural(answer.support, "row")}</dd>
          </dl>
        </>
      ) : (
        <Waiting error={error} />
      )}
    </>
  );
}
