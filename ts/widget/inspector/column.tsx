import { count } from "../../format";
import { Figures } from "../charts/figures";
import { ActionSelect, ErrorBesidePlain, GapCount, Suspects, TypeSelect } from "../column-controls";
import { Waiting } from "../controls";
import { useAnswer, useTrait } from "../hooks";
import { Sources } from "./sources";

export function Column({ column }: { column: number }) {
  const { name } = useTrait("shape").columns[column];
  const fills = useTrait("fills")?.columns[column];
  const cause = useTrait("diagnosis")[column]?.cause;
  const sources = useTrait("associations").filter(({ target }) => target === column);
  const { answer, error } = useAnswer("column", fills ? { column } : null);
  return (
    <>
      <h3>{name}</h3>
      <div class="wf-line wf-settings">
        <TypeSelect column={column} />
        <ActionSelect column={column} />
      </div>
      <dl>
        <dt>Gaps</dt>
        <dd>
          <GapCount column={column} />
        </dd>
        <dt title="On held-out cells, beside that of filling with the mean or the mode">
          Error vs plain
        </dt>
        <dd>
          <ErrorBesidePlain column={column} />
        </dd>
      </dl>
      {cause && <p>{cause}</p>}
      {fills && fills.left > 0 && (
        <p>
          <b>{count(fills.left)} left:</b> {fills.why}.
        </p>
      )}
      <Suspects column={column} />
      {answer ? <Figures figures={answer} /> : <Waiting error={error} />}
      <Sources title="Filled from" ids={sources.map(({ id }) => id)} />
    </>
  );
}
