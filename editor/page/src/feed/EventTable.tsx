import type { ReactNode } from 'react';
import type { StreamEvent } from '../model';
import { useAnswer } from '../server';
import { fieldsText } from '../wording';

export function EventTable(props: {
  label: string;
  /** The question that gave the events, which also decides the zone of their times. */
  origin: object | null;
  events: StreamEvent[];
  onExplain?: (event: StreamEvent) => void;
}): ReactNode {
  const { origin, events, onExplain } = props;
  const times = events.map((event) => event['@time']);
  const clocks = useAnswer<string[]>(
    'times',
    origin && times.length > 0 ? { ...origin, times } : null,
  );
  if (events.length === 0) return null;
  return (
    <table aria-label={props.label} aria-busy={clocks.busy}>
      <tbody>
        {events.map((event, index) => (
          <tr key={index}>
            <td className="tight faint">{clocks.result?.[index]}</td>
            <td className="tight">
              <b>{event['@type']}</b>
            </td>
            <td>{fieldsText(event)}</td>
            {onExplain && (
              <td className="tight">
                <button className="link" onClick={() => onExplain(event)}>
                  Why?
                </button>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
