// The form of the chosen card. What it asks for comes from the card's kind.
import type { ReactNode } from 'react';
import { Check, Faults, Field, Input, Select, SelectField, TextField } from '../controls';
import type { Choice } from '../controls';
import type { Document } from '../document/document';
import type { Card, Entries, Kind, Slot, Verdict } from '../model';
import { notify } from '../notices';
import { changeCard, ownName } from './cards';

type Words = Verdict['words'];

function Chips({
  labels,
  onChoose,
}: {
  labels: string[];
  onChoose: (index: number) => void;
}): ReactNode {
  return (
    <div className="chips">
      {labels.map((label, index) => (
        <button
          key={index}
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(index)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function SlotField(props: {
  slot: Slot;
  value: string;
  words: Words;
  onChange: (value: string) => void;
}): ReactNode {
  const { slot, value, onChange } = props;
  const expressions = props.words.map(([, expression]) => expression).filter(Boolean);
  switch (slot.kind) {
    case 'flag':
      return (
        <Check
          label={slot.label}
          checked={value !== ''}
          onChange={(on) => onChange(on ? 'yes' : '')}
        />
      );
    case 'choice': {
      const blank: Choice[] = slot.initial ? [] : [['', 'as usual']];
      const choices = [...blank, ...(slot.example?.split('|') ?? [])];
      return <SelectField label={slot.label} value={value} choices={choices} onChange={onChange} />;
    }
    case 'code':
      return (
        <Field label={slot.label}>
          {(id) => (
            <textarea
              id={id}
              className="code"
              wrap="off"
              spellCheck={false}
              rows={value.split('\n').length + 1}
              value={value}
              onChange={(event) => onChange(event.target.value)}
            />
          )}
        </Field>
      );
    default:
      return (
        <>
          <TextField
            label={slot.label}
            className="code"
            placeholder={slot.example && `as in ${slot.example}`}
            value={value}
            onChange={onChange}
          />
          {slot.kind === 'expression' && (
            <Chips
              labels={expressions}
              onChoose={(index) => onChange(`${value} ${expressions[index]}`.trimStart())}
            />
          )}
        </>
      );
  }
}

function Rows(props: {
  form: NonNullable<Kind['rows']>;
  rows: Entries[];
  words: Words;
  onChange: (rows: Entries[], subject?: string) => void;
}): ReactNode {
  const { form, rows, onChange } = props;
  const types = form.types?.split('|');
  const unused = props.words.filter(
    ([name]) => name && !types && !rows.some((row) => row.name === name),
  );
  const set = (index: number, key: string) => (text: string) =>
    onChange(rows.with(index, { ...rows[index], [key]: text }), `${index} ${key}`);
  return (
    <fieldset>
      <legend>{form.label}</legend>
      {rows.map((row, index) => (
        <div key={index} className="pair">
          <Input
            className="code"
            aria-label={`Name ${index + 1}`}
            placeholder="name"
            autoFocus={row.name === ''}
            value={row.name}
            onChange={set(index, 'name')}
          />
          {types ? (
            <Select
              label={`Type ${index + 1}`}
              value={row.value}
              choices={types}
              onChange={set(index, 'value')}
            />
          ) : (
            <Input
              className="code"
              aria-label={`Value ${index + 1}`}
              placeholder="value"
              value={row.value}
              onChange={set(index, 'value')}
            />
          )}
          <button
            className="plain"
            aria-label={`Remove ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          >
            ×
          </button>
        </div>
      ))}
      <div className="row wrap">
        <button onClick={() => onChange([...rows, { name: '', value: types?.[0] ?? '' }])}>
          Add
        </button>
        <Chips
          labels={unused.map(([name, expression]) => `+ ${expression || name}`)}
          onChoose={(index) =>
            onChange([...rows, { name: unused[index]?.[0] ?? '', value: unused[index]?.[1] ?? '' }])
          }
        />
      </div>
    </fieldset>
  );
}

interface Props {
  document: Document;
  card: Card;
  kind: Kind;
  kinds: Kind[];
  onRemove: () => void;
}

function Inputs({ document, card, kinds }: Props): ReactNode {
  const { cards } = document.state.work;
  const kindOf = (other: Card) => kinds.find(({ name }) => name === other.kind);
  const label = (id: string) => {
    const other = cards.find((each) => each.id === id);
    const caption = document.state.revision.verdicts?.[id]?.caption ?? '';
    return other ? (ownName(other) ?? `${kindOf(other)?.title} ${caption}`) : '';
  };
  const set = (inputs: string[]) => document.setCards(changeCard(cards, card.id, { inputs }));
  const sources = cards.filter((other) => other !== card && kindOf(other)?.gives);
  return (
    <fieldset>
      <legend>Linked from</legend>
      {card.inputs.map((id, index) => (
        <div key={id} className="input">
          <span>
            {card.inputs.length > 1 && `${index + 1}. `}
            {label(id)}
          </span>
          {index > 0 && (
            <button
              className="plain"
              aria-label={`Put ${label(id)} earlier`}
              onClick={() => set(card.inputs.toSpliced(index, 1).toSpliced(index - 1, 0, id))}
            >
              ↑
            </button>
          )}
          <button
            className="plain"
            aria-label={`Unlink ${label(id)}`}
            onClick={() => set(card.inputs.toSpliced(index, 1))}
          >
            ×
          </button>
        </div>
      ))}
      <Select
        label="Link from"
        choices={[['', 'Choose a card…'], ...sources.map(({ id }): Choice => [id, label(id)])]}
        onChange={(from) => void document.link(from, card.id).then(notify)}
      />
    </fieldset>
  );
}

export function Inspector(props: Props): ReactNode {
  const { document, card, kind } = props;
  const verdict = document.state.revision.verdicts?.[card.id];
  const words = verdict?.words ?? [];
  const faults = verdict?.faults ?? [];
  const change = (changes: Partial<Card>, subject?: string) =>
    document.setCards(
      changeCard(document.state.work.cards, card.id, changes),
      subject && `${card.id} ${subject}`,
    );
  const setSlot = (name: string) => (value: string) =>
    change({ slots: { ...card.slots, [name]: value } }, name);
  const field = (slot: Slot) => (
    <div key={slot.name} className="slot">
      <SlotField
        slot={slot}
        value={card.slots[slot.name] ?? ''}
        words={words}
        onChange={setSlot(slot.name)}
      />
      <Faults faults={faults.filter((fault) => fault.slot === slot.name)} />
    </div>
  );
  const first = kind.rows ? kind.slots.filter(({ initial }) => initial !== undefined) : kind.slots;
  return (
    <section className="inspector" aria-label="Chosen card">
      <header className="row">
        <h2>{kind.title}</h2>
        <button className="link" onClick={props.onRemove}>
          Delete
        </button>
      </header>
      <p className="faint">{kind.help}</p>
      {first.map(field)}
      {kind.rows && (
        <Rows
          form={kind.rows}
          rows={card.rows}
          words={words}
          onChange={(rows, subject) => change({ rows }, subject)}
        />
      )}
      <Faults
        faults={faults.filter((fault) => !kind.slots.some(({ name }) => name === fault.slot))}
      />
      {kind.slots.filter((slot) => !first.includes(slot)).map(field)}
      {kind.takes && <Inputs {...props} />}
      <Field label="Comment">
        {(id) => (
          <textarea
            id={id}
            rows={(card.slots.note ?? '').split('\n').length}
            value={card.slots.note ?? ''}
            onChange={(event) => setSlot('note')(event.target.value)}
          />
        )}
      </Field>
    </section>
  );
}
