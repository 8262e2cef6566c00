// Numbers and events as people read them.
import type { StreamEvent } from './model';

export function figure(number: number, digits = 4): string {
  const isLarge = Math.abs(number) >= 10 ** digits;
  return number.toLocaleString(
    'en',
    isLarge ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
  );
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Blank if nothing is. */
export function leftOutText(leftOut: string[] = []): string {
  return leftOut.length > 0 ? `Unfinished, and so left out: ${leftOut.join(', ')}.` : '';
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function fieldsOf(event: StreamEvent): [string, unknown][] {
  return Object.entries(event).filter(([name]) => !name.startsWith('@'));
}

export function fieldsText(event: StreamEvent): string {
  const text = (value: unknown) =>
    typeof value === 'number' && !Number.isInteger(value)
      ? String(Number(value.toPrecision(6)))
      : value === null
        ? 'no value'
        : JSON.stringify(value);
  return fieldsOf(event)
    .map(([name, value]) => `${name} = ${text(value)}`)
    .join(', ');
}

export function stemOf(file: string): string {
  return file.replace(/\.[^.]*$/, '');
}

export function extensionOf(file: string): string {
  return file.slice(stemOf(file).length).toLowerCase();
}
