// Files into the opened folder, and out to the user's downloads.
import { demand, isModel, isNet } from './document/disk';
import { notify } from './notices';
import { ask, charactersOf, textOf } from './server';
import { stemOf } from './wording';

export const IMPORTED = '.cep,.epl,.tesla,.pattern,.domain,.cpn,.pcpn';

const MOST_MEBIBYTES = 30;

async function contentOfUpload(file: File): Promise<object> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20)
    throw new Error(
      `${file.name} is over ${MOST_MEBIBYTES} MiB. Put it in the opened folder yourself, and choose it there.`,
    );
  return { file: file.name, bytes: charactersOf(new Uint8Array(await file.arrayBuffer())) };
}

/** These give the name in the folder, which is another if that one was taken. */
export async function addFile(content: object): Promise<string> {
  return textOf(await demand('add', content));
}

export async function upload(file: File): Promise<string> {
  return addFile(await contentOfUpload(file));
}

async function addModel(route: string, body: object, origin: string): Promise<string> {
  const reply = await ask(route, body);
  if (!reply.done) throw new Error(reply.messages);
  notify(reply.messages);
  return addFile({ file: `${stemOf(origin)}.cep`, text: textOf(reply.bytes) });
}

export function convert(file: string): Promise<string> {
  return addModel('export', { file, target: 'model.cep' }, file);
}

export async function importFiles([first, ...others]: File[]): Promise<string> {
  if (!first) throw new Error('No file was chosen.');
  if (others.length === 0 && (isModel(first.name) || isNet(first.name))) return upload(first);
  const files = await Promise.all([first, ...others].map(contentOfUpload));
  return addModel('import', { files }, first.name);
}

/** The caveat is told along with the server's messages. */
export async function download(
  route: string,
  body: object,
  name: string,
  { signal, caveat = '' }: { signal?: AbortSignal; caveat?: string },
): Promise<void> {
  const reply = await ask(route, body, signal);
  if (signal?.aborted) return;
  notify([reply.done && caveat, reply.messages].filter(Boolean).join('\n'));
  if (!reply.done) return;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([reply.bytes], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
