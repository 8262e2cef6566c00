// What stands beside the net: the chosen part, what can fire, and what has been measured.
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Field } from '../controls';
import { isModel } from '../document/disk';
import type { Document } from '../document/document';
import type { Entries } from '../model';
import { capitalised, counted, figure } from '../wording';
import type { Chosen, NetState, PageView, Part } from './net';

const MOST_LISTED = 30;

function InscriptionField(props: {
  document: Document;
  instance: number;
  inscription: Part['inscriptions'][number];
  isStale: boolean;
}): ReactNode {
  const { document, instance, inscription } = props;
  const { number } = inscription;
  const { amendment } = document.state;
  const isTyped = amendment?.instance === instance && amendment.number === number;
  // What was typed stays in view until the page has been drawn with it.
  const [typed, setTyped] = useState<string>();
  if (typed !== undefined && !isTyped && !props.isStale) setTyped(undefined);
  return (
    <Field label={capitalised(inscription.word)}>
      {(id) => (
        <textarea
          id={id}
          className="code"
          spellCheck={false}
          readOnly={isModel(document.file)}
          value={isTyped ? amendment.inscription : (typed ?? inscription.text)}
          onChange={({ target }) => {
            document.setAmendment({ instance, number, inscription: target.value });
            setTyped(target.value);
          }}
          onBlur={() => void document.amend()}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey) return;
            event.preventDefault();
            event.currentTarget.blur();
          }}
        />
      )}
    </Field>
  );
}

/** A model's net is made from its patterns, so only a net that is a file of its own can be changed. */
export function ChosenPart(props: {
  document: Document;
  view: PageView;
  state?: NetState;
  chosen: Chosen;
  isStale: boolean;
  onOpen: (instance: number) => void;
}): ReactNode {
  const { document, view, state, chosen } = props;
  const part = view[chosen.list][chosen.index];
  if (!part) return null;
  const held = 'flat' in part ? state?.places[part.flat] : undefined;
  const subpage = 'subpage' in part ? part.subpage : undefined;
  return (
    <section aria-label="Chosen part">
      <h2>{'text' in part ? part.text : part.name}</h2>
      {held && <p>{counted(held.count, 'token')}</p>}
      {held?.tokens && <pre className="messages held">{held.tokens}</pre>}
      {subpage !== undefined && (
        <button onClick={() => props.onOpen(subpage)}>Open its page</button>
      )}
      {part.inscriptions
        .filter(({ text }) => text || !isModel(document.file))
        .map((inscription) => (
          <InscriptionField
            key={inscription.number}
            isStale={props.isStale}
            document={document}
            instance={view.instance}
            inscription={inscription}
          />
        ))}
    </section>
  );
}

function Pairs({ entries, link }: { entries: Entries; link: string }): ReactNode {
  return Object.entries(entries).map(([name, text]) => (
    <code key={name} className="binding" title={text}>
      {name.split('.').at(-1)} {link} {text}
    </code>
  ));
}

const spaced = (transition: string): string => transition.replace('.', ' › ');

/** If the chosen transition is enabled, only its bindings are listed. */
export function Firings(props: {
  state: NetState;
  end?: string;
  only?: string;
  onFire: (number: number) => void;
}): ReactNode {
  const { enabled, last } = props.state;
  const [shown, setShown] = useState(MOST_LISTED);
  const all = enabled.map((firing, number) => ({ ...firing, number }));
  const own = all.filter(({ transition }) => transition === props.only);
  const listed = own.length > 0 ? own : all;
  return (
    <>
      <section className="firings" aria-label="Enabled">
        <h2>Can fire next {listed.length > 0 && <small>Click one to fire it.</small>}</h2>
        {listed.length === 0 && <p className="faint">Nothing{props.end && `: ${props.end}`}.</p>}
        {listed.slice(0, shown).map(({ transition, binding, number }) => (
          <button key={number} onClick={() => props.onFire(number)}>
            <b>{spaced(transition)}</b>
            <Pairs entries={binding} link="=" />
          </button>
        ))}
        {listed.length > shown && (
          <button className="link" onClick={() => setShown(2 * shown)}>
            and {figure(listed.length - shown)} more
          </button>
        )}
      </section>
      {last && (
        <section aria-label="Last fired">
          <h2>Last fired</h2>
          <b>{spaced(last.transition)}</b>
          <Pairs entries={last.taken} link="lost" />
          <Pairs entries={last.put} link="got" />
        </section>
      )}
    </>
  );
}

export function Collectors({ state }: { state: NetState }): ReactNode {
  if (state.collectors.length === 0) return null;
  return (
    <section>
      <h2>Measured so far</h2>
      {state.collectors.map(({ name, mean, unit, n }) => (
        <p key={name}>
          {name}:{' '}
          <b>
            {figure(mean)} {unit}
          </b>{' '}
          {n > 1 && `(mean of ${figure(n)})`}
        </p>
      ))}
    </section>
  );
}
