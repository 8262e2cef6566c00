// A file and its layout in the opened folder.
import type { Card } from '../model';
import { ask, charactersOf, jsonOf, textOf } from '../server';
import { extensionOf } from '../wording';

const LAYOUT_FORMAT = 1;

export const isModel = (file: string): boolean => extensionOf(file) === '.cep';
export const isNet = (file: string): boolean => ['.cpn', '.pcpn'].includes(extensionOf(file));

/** XML names its own encoding, so the page passes its bytes on unread. */
const isOpaque = (file: string): boolean => extensionOf(file) === '.cpn';

export function contentOf(file: string, text: string): object {
  return isOpaque(file) ? { file, bytes: text } : { file, text };
}

export function decode(file: string, bytes: Uint8Array): string {
  if (isOpaque(file)) return charactersOf(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text. Save it as UTF-8 with the program that made it.`);
  }
}

/** Throws the server's messages. */
export async function demand(route: string, body: object): Promise<Uint8Array<ArrayBuffer>> {
  const reply = await ask(route, body);
  if (!reply.done) throw new Error(reply.messages);
  return reply.bytes;
}

export interface Stored {
  text: string;
  /** Blank if there is no such file. */
  version: string;
}

export interface OnDisk {
  main: Stored;
  layout: Stored;
}

async function read(file: string): Promise<Stored> {
  const bytes = await demand('read', { file });
  const end = bytes.indexOf('\n'.charCodeAt(0));
  return { version: textOf(bytes.subarray(0, end)), text: decode(file, bytes.subarray(end + 1)) };
}

export async function readFromDisk(file: string): Promise<OnDisk> {
  const [main, layout] = await Promise.all([read(file), read(`${file}.layout`)]);
  return { main, layout };
}

/** Undefined if the file is no longer as it was. */
export async function write(file: string, text: string, was: Stored): Promise<Stored | undefined> {
  const version = textOf(await demand('save', { ...contentOf(file, text), version: was.version }));
  return version ? { text, version } : undefined;
}

/** A line for each card, so that a changed layout is a small difference. */
export function layoutText(cards: Card[]): string {
  const lines = cards.map((card) => JSON.stringify(card)).join(',\n');
  return `{"format": ${LAYOUT_FORMAT}, "cards": [\n${lines}\n]}\n`;
}

/** They are fit only for the server, which makes sense of whatever the file held. */
export function cardsOfLayout(file: string, text: string): Card[] {
  const layout = jsonOf<{ format?: number; cards?: Card[] } | null>(text);
  if (text && (layout?.format !== LAYOUT_FORMAT || !Array.isArray(layout.cards)))
    throw new Error(
      `${file}.layout is damaged, or from a later pcpn. Move it away, and the cards are laid out anew.`,
    );
  return layout?.cards ?? [];
}
