import type { ReactNode } from 'react';
import { Input, Select } from '../controls';
import type { Choice } from '../controls';
import type { TypedRow } from '../document/setup';
import type { EventType } from '../model';

/** Like the last, and as far after it as that was after the one before. */
function nextRow(rows: TypedRow[], types: EventType[]): TypedRow {
  const last = rows.at(-1);
  if (!last) return { time: '0 min', type: types[0]?.name ?? '', cells: {} };
  const [, count, unit] = /^(\d+)(\D*)$/.exec(last.time) ?? [];
  const gap = Number(count) - parseInt(rows.at(-2)?.time ?? '');
  return { ...last, time: count ? `${Number(count) + (gap > 0 ? gap : 5)}${unit}` : last.time };
}

export function TypedEvents(props: {
  types: EventType[];
  zone: string;
  rows: TypedRow[];
  /** Typing in one row is undone in one step, and has that row for its subject. */
  onChange: (rows: TypedRow[], subject: string) => void;
}): ReactNode {
  const { types, rows, onChange } = props;
  const fieldsOf = (row: TypedRow) => types.find(({ name }) => name === row.type)?.fields ?? [];
  const columns = [...new Set(rows.flatMap((row) => fieldsOf(row).map(({ name }) => name)))];
  const choices: Choice[] = [...types.map(({ name }) => name), ['', 'time passes']];
  const add = () => onChange([...rows, nextRow(rows, types)], '');
  return (
    <>
      <p className="faint">
        Times are as in 90 s, 5 min or 2024-05-01 12:00, in {props.zone}. A blank cell has no value.
        Enter adds a row.
      </p>
      {rows.length > 0 && (
        <table
          className="typed"
          onKeyDown={({ key, target }) =>
            key === 'Enter' && target instanceof HTMLInputElement && add()
          }
        >
          <thead>
            <tr>
              <td />
              <th>Time</th>
              <th>Event</th>
              {columns.map((name) => (
                <th key={name}>{name}</th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => {
              const set = (change: Partial<TypedRow>) =>
                onChange(rows.with(index, { ...row, ...change }), `row ${index}`);
              const where = `in row ${index + 1}`;
              return (
                <tr key={index}>
                  <td className="faint">{index + 1}</td>
                  <td>
                    <Input
                      aria-label={`Time ${where}`}
                      autoFocus={index === rows.length - 1}
                      value={row.time}
                      onChange={(time) => set({ time })}
                    />
                  </td>
                  <td>
                    <Select
                      label={`Event ${where}`}
                      value={row.type}
                      choices={choices}
                      onChange={(type) => set({ type })}
                    />
                  </td>
                  {columns.map((name) => {
                    const type = fieldsOf(row).find((field) => field.name === name)?.type;
                    return (
                      <td key={name}>
                        {type && (
                          <Input
                            aria-label={`${name} ${where}`}
                            placeholder={type}
                            value={row.cells[name]}
                            onChange={(text) => set({ cells: { ...row.cells, [name]: text } })}
                          />
                        )}
                      </td>
                    );
                  })}
                  <td>
                    <button
                      className="plain"
                      aria-label={`Remove row ${index + 1}`}
                      onClick={() => onChange(rows.toSpliced(index, 1), '')}
                    >
                      ×
                    </button>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      <button onClick={add}>Add an event</button>
    </>
  );
}
