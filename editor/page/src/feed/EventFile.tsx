// A file of events. Nothing runs on it until the user has seen how it is read, and agreed.
import type { ReactNode } from 'react';
import { Check, FileButton, Messages, Select, SelectField, TextField, Waiting } from '../controls';
import type { Choice } from '../controls';
import type { Document } from '../document/document';
import { NO_FILE, fileOptions } from '../document/setup';
import type { Feed } from '../document/setup';
import type { EventType, StreamEvent } from '../model';
import { useAnswer } from '../server';
import { extensionOf } from '../wording';
import { EventTable } from './EventTable';

const EXTENSIONS = ['.csv', '.tsv', '.txt', '.jsonl'];
const TYPING_DELAY = 200;
const AUTOMATIC: Choice = ['', 'automatic'];

interface Preview {
  events: StreamEvent[];
  /** Numbers that seem to stand for no value, of which the user has not yet said. */
  markers: string[];
  columns: { name: string; oddities: string[] }[];
}

interface Props {
  document: Document;
  types: EventType[];
  files: string[];
  onFiles: (files: File[]) => void;
}

function Reading({ document, types }: Props): ReactNode {
  const { feed } = document.state;
  const question = { ...document.subject, ...fileOptions(feed) };
  const preview = useAnswer<Preview>('preview', question, TYPING_DELAY);
  const { columns = [], events = [], markers = [] } = preview.result ?? {};
  const set = (change: Partial<Feed>) => document.setFeed({ ...change, isConfirmed: false });
  const option = (name: string) => ({
    value: feed.reading[name],
    onChange: (text: string) => set({ reading: { ...feed.reading, [name]: text } }),
  });
  const addTo = (name: string, marker: string) =>
    option(name).onChange(`${feed.reading[name] ?? ''} ${marker}`.trim());
  const fields = new Set(types.flatMap((type) => type.fields.map(({ name }) => name)));
  const oddities = [...new Set(columns.flatMap((column) => column.oddities))].slice(0, 3);
  return (
    <>
      <h2>Columns</h2>
      <div className="fields">
        {types.length > 1 && (
          <SelectField
            label="Type of event"
            choices={[AUTOMATIC, ...types.map(({ name }) => name)]}
            {...option('type')}
          />
        )}
        {columns.length > 0 &&
          [...fields].map((field) => (
            <SelectField
              key={field}
              label={field}
              value={feed.columns[field]}
              choices={[AUTOMATIC, ...columns.map(({ name }) => name)]}
              onChange={(header) => set({ columns: { ...feed.columns, [field]: header } })}
            />
          ))}
        <TextField
          label="Cells that mean “no value”"
          placeholder={`as in ${oddities.join(' ') || '-999 n/a'}`}
          {...option('missing')}
        />
        <SelectField
          label="Rows are stamped at"
          choices={[
            ['', 'their start'],
            ['ending', 'the end of their interval'],
          ]}
          {...option('stamps')}
        />
      </div>
      {markers.map((marker) => (
        <div key={marker} className="question row wrap" role="alert">
          {marker} looks like a marker for “no value”. As a reading, it would go into every mean.
          <button onClick={() => addTo('missing', marker)}>It means no value</button>
          <button onClick={() => addTo('notMissing', marker)}>It is a reading</button>
        </div>
      ))}
      <details>
        <summary>Times, numbers and bad rows</summary>
        <div className="fields">
          <TextField
            label="Column with the time"
            placeholder="as in Date,Time"
            {...option('time')}
          />
          <TextField label="Time zone" placeholder="as in Europe/Madrid" {...option('zone')} />
          <SelectField
            label="Dates"
            choices={[AUTOMATIC, 'day-first', 'month-first', 'year-first']}
            {...option('dates')}
          />
          <SelectField
            label="Times that are numbers count"
            choices={[AUTOMATIC, ['s', 'seconds'], ['ms', 'milliseconds']]}
            {...option('timeUnit')}
          />
          <TextField
            label="Odd numbers that are real"
            placeholder="as in -200"
            {...option('notMissing')}
          />
          <SelectField
            label="Decimal mark"
            choices={[AUTOMATIC, 'point', 'comma']}
            {...option('decimal')}
          />
          <TextField label="Start at" placeholder="as in 2024-05-14T09:00" {...option('start')} />
          <TextField label="Stop at" placeholder="as in 2024-05-14T10:30" {...option('until')} />
          <TextField
            label="Sort rows that are late by"
            placeholder="as in 5min"
            {...option('tolerance')}
          />
        </div>
        <Check
          label="Go on after a row that cannot be read"
          checked={feed.skipsBadRows}
          onChange={(skipsBadRows) => set({ skipsBadRows })}
        />
      </details>
      <header className="row">
        <h2>The first events, as the model gets them</h2>
        <Waiting on={[preview]} />
        <button
          className="primary"
          disabled={
            feed.isConfirmed ||
            preview.busy ||
            events.length === 0 ||
            markers.length > 0 ||
            Boolean(preview.failure)
          }
          onClick={() => document.setFeed({ isConfirmed: true })}
        >
          {feed.isConfirmed ? 'In use' : 'Use these columns'}
        </button>
      </header>
      <Messages text={preview.failure} isError />
      <EventTable label="Preview" origin={question} events={events} />
    </>
  );
}

export function EventFile(props: Props): ReactNode {
  const { document, files } = props;
  const { events } = document.state.feed;
  const tables = files.filter((file) => EXTENSIONS.includes(extensionOf(file)));
  return (
    <>
      <div className={events ? 'row' : 'row target'}>
        <FileButton label="Choose a file…" accept={EXTENSIONS.join()} onFiles={props.onFiles} />
        {(tables.length > 0 || events) && (
          <Select
            label="File in the folder"
            value={events}
            choices={[['', 'or one in the folder…'], ...tables]}
            onChange={(name) => document.setFeed({ ...NO_FILE, events: name })}
          />
        )}
        {!events && <span className="faint">or drop a CSV or JSON Lines file here</span>}
      </div>
      {events && <Reading {...props} />}
    </>
  );
}
