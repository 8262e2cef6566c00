// The complex events of the present feed, and the tests that earlier ones have become.
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Explanation } from '../Explanation';
import { Check, Input, Messages, Waiting } from '../controls';
import { demand } from '../document/disk';
import type { Document } from '../document/document';
import { inputOf, sourceOf } from '../document/setup';
import type { StreamEvent } from '../model';
import { attempt } from '../notices';
import { textOf, useAnswer } from '../server';
import { counted, figure } from '../wording';
import { EventTable } from './EventTable';

const TYPING_DELAY = 200;
const PAGE_OF_EVENTS = 200;

interface TestResults {
  failed: number;
  tests: { title: string; failure: string | null }[];
}

function isRecorded({ state }: Document): boolean {
  return sourceOf(state.feed, state.outline) !== 'scenario';
}

function Tests({ document, run }: { document: Document; run: object | null }): ReactNode {
  const [title, setTitle] = useState('');
  const tests = useAnswer<TestResults>(
    'test',
    document.state.outline?.examples ? document.subject : null,
  );
  // A test has no way to say that its events end.
  const finishes = document.state.feed.finishes && isRecorded(document);
  const keep = async () => {
    document.setText(textOf(await demand('test', { ...run, record: title })));
    setTitle('');
  };
  return (
    <section className="tests" aria-label="Tests">
      {tests.result?.tests.map((test, index) => (
        <p key={index} className={test.failure ? 'fails' : 'holds'}>
          {test.title}
          {test.failure && <span className="hint">{test.failure}</span>}
        </p>
      ))}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(keep());
        }}
      >
        <Input
          aria-label="Title of the test"
          placeholder={
            finishes
              ? 'A test cannot close open batches; let time pass instead'
              : 'If this result is what you mean, say what it shows'
          }
          disabled={finishes}
          value={title}
          onChange={setTitle}
        />
        <button disabled={!run || finishes || !title.trim()}>Keep as a test</button>
      </form>
    </section>
  );
}

export function Findings({ document }: { document: Document }): ReactNode {
  const input = inputOf(document.state.feed, document.state.outline);
  const run = input && { ...document.subject, ...input };
  const found = useAnswer<StreamEvent[]>('run', run, TYPING_DELAY);
  const [type, setType] = useState('');
  const [shown, setShown] = useState(PAGE_OF_EVENTS);
  const [explained, explain] = useState<StreamEvent>();

  const all = found.failure ? [] : (found.result ?? []);
  const counts = new Map<string, number>();
  for (const event of all) counts.set(event['@type'], (counts.get(event['@type']) ?? 0) + 1);
  const events = counts.has(type) ? all.filter((event) => event['@type'] === type) : all;
  return (
    <div className="findings">
      <div className="pane" aria-busy={found.busy}>
        <header className="row">
          <h2>
            {found.result && !found.failure
              ? counted(all.length, 'complex event')
              : 'Complex events'}
          </h2>
          <Waiting on={[found]} />
        </header>
        {!run && <p className="faint">They show here as soon as there are events to run on.</p>}
        {counts.size > 1 && (
          <div className="chips">
            {[...counts].map(([name, count]) => (
              <button
                key={name}
                aria-pressed={name === type}
                onClick={() => setType(name === type ? '' : name)}
              >
                {name} × {figure(count)}
              </button>
            ))}
          </div>
        )}
        <Messages text={found.failure} isError />
        {run && isRecorded(document) && (
          <Check
            label="When the events end, close the batches and waits that are still open"
            checked={document.state.feed.finishes}
            onChange={(finishes) => document.setFeed({ finishes })}
          />
        )}
        {found.remarks && isRecorded(document) && (
          <details open={sourceOf(document.state.feed, document.state.outline) === 'file'}>
            <summary>The account of the rows</summary>
            <Messages text={found.remarks} />
          </details>
        )}
        <EventTable
          label="Complex events"
          origin={run}
          events={events.slice(0, shown)}
          onExplain={explain}
        />
        {events.length > shown && <button onClick={() => setShown(2 * shown)}>Show more</button>}
      </div>
      {run && explained && all.includes(explained) && (
        <div className="pane">
          <Explanation run={run} event={explained} onClose={() => explain(undefined)} />
        </div>
      )}
      <Tests document={document} run={found.failure ? null : run} />
    </div>
  );
}
