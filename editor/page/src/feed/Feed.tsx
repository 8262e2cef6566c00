// Where the events come from, and beside that what the patterns find in them.
import type { ReactNode } from 'react';
import { CountField, SelectField, Tabs, TextField } from '../controls';
import type { Document } from '../document/document';
import { NO_FILE, scenarioOf, sourceOf } from '../document/setup';
import type { Outline } from '../model';
import { attempt } from '../notices';
import { upload } from '../transfer';
import { EventFile } from './EventFile';
import { Findings } from './Findings';
import { TypedEvents } from './TypedEvents';

interface Props {
  document: Document;
  outline: Outline;
}

function Scenario({ document, outline }: Props): ReactNode {
  const { feed } = document.state;
  const scenario = scenarioOf(feed, outline);
  if (!scenario) return null;
  return (
    <>
      <p className="faint">
        A scenario makes up events by chance. The same seed and run always give the same ones.
      </p>
      <div className="fields">
        <SelectField
          label="Scenario"
          value={scenario.name}
          choices={outline.scenarios.map(({ name }) => name)}
          onChange={(name) => document.setFeed({ scenario: name, policy: '' })}
        />
        {scenario.policies.length > 0 && (
          <SelectField
            label="Policy"
            value={feed.policy}
            choices={[['', 'none'], ...scenario.policies]}
            onChange={(policy) => document.setFeed({ policy })}
          />
        )}
        <CountField
          label="Seed"
          least={0}
          value={feed.seed}
          onChange={(seed) => document.setFeed({ seed })}
        />
        <CountField
          label="Run"
          value={feed.replication}
          onChange={(replication) => document.setFeed({ replication })}
        />
      </div>
    </>
  );
}

function Parameters({ document, outline }: Props): ReactNode {
  const { settings } = document.state.feed;
  if (outline.parameters.length === 0) return null;
  return (
    <section>
      <h2>Try other parameters</h2>
      <div className="fields">
        {outline.parameters.map(({ name, value }) => (
          <TextField
            key={name}
            label={name}
            placeholder={value}
            value={settings[name]}
            onChange={(text) => document.setFeed({ settings: { ...settings, [name]: text } })}
          />
        ))}
      </div>
    </section>
  );
}

export function Feed({ document, files }: { document: Document; files: string[] }): ReactNode {
  const { feed, outline } = document.state;
  if (!outline?.inputs.length)
    return (
      <main className="blank">
        Events can be fed once the model has an event type and no errors.
      </main>
    );
  const source = sourceOf(feed, outline);
  const take = ([file]: File[]) => {
    if (file)
      attempt(
        upload(file).then((events) => document.setFeed({ ...NO_FILE, source: 'file', events })),
      );
  };
  const sources: [typeof source, string][] = [
    ['scenario', 'A scenario'],
    ['table', 'Typed in'],
    ['file', 'From a file'],
  ];
  return (
    <main className="feed" onDrop={(event) => take([...event.dataTransfer.files])}>
      <div className="pane">
        <Tabs
          tabs={sources.slice(outline.scenarios.length > 0 ? 0 : 1)}
          chosen={source}
          onChoose={(chosen) => document.setFeed({ source: chosen })}
        />
        <section>
          {source === 'scenario' && <Scenario document={document} outline={outline} />}
          {source === 'table' && (
            <TypedEvents
              types={outline.inputs}
              zone={outline.zone}
              rows={feed.rows}
              onChange={(rows, subject) => document.setFeed({ source, rows }, subject)}
            />
          )}
          {source === 'file' && (
            <EventFile document={document} types={outline.inputs} files={files} onFiles={take} />
          )}
        </section>
        <Parameters document={document} outline={outline} />
      </div>
      <Findings document={document} />
    </main>
  );
}
