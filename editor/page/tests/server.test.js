// The server by itself: its guards, and that a model means the same after being drawn.
import assert from 'node:assert/strict';
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { Editor, ROOT } from './driver.js';

const MODEL = 'examples/sick-building.cep';
const file = basename(MODEL);

function statusOf(address, headers = {}, method = 'GET') {
  return new Promise((resolve, reject) => {
    const asking = request(address, { headers, method, agent: false }, (response) => {
      resolve(response.statusCode);
      asking.destroy();
    });
    asking.on('error', reject).end();
  });
}

async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 600, `never came true: ${condition}`);
    await pause(100);
  }
}

test('only the right secret, host and origin get in', async (t) => {
  const { address } = await Editor.start(t);
  const { origin, port } = new URL(address);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.equal(await statusOf(address, { origin }), 200);
  assert.equal(await statusOf(`${origin}/`), 403);
  assert.equal(await statusOf(`${origin}/${'0'.repeat(32)}/list`, {}, 'POST'), 403);
  assert.equal(await statusOf(address, { host: `example.org:${port}` }), 403);
  assert.equal(await statusOf(`${address}list`, { origin: 'http://example.org' }, 'POST'), 403);
  assert.equal(await statusOf(`${address}list`, { origin: 'null' }, 'POST'), 403);
  assert.equal(await statusOf(`${address}list`, { 'content-length': 2 ** 27 }, 'POST'), 413);
  assert.equal(await statusOf(`${address}other.js`), 404);
  const listening = readFileSync('/proc/net/tcp', 'utf8').match(
    new RegExp(`\\w+(?=:${Number(port).toString(16).padStart(4, '0')} 0+:0+ 0A)`, 'gi'),
  );
  assert.deepEqual(listening, ['0100007F']);
});

test('the browser is given a ticket that works once, and not the secret', async (t) => {
  const editor = new Editor();
  t.after(() => editor.close());
  writeFileSync(editor.path('browser'), '#!/bin/sh\necho "$1" >said && mv said opened\n', {
    mode: 0o755,
  });
  await editor.serve([], { BROWSER: editor.path('browser') });
  await until(() => existsSync(editor.path('opened')));
  const ticket = editor.read('opened').trim();
  assert.notEqual(ticket, editor.address);
  assert.equal((await fetch(ticket)).url, editor.address);
  assert.equal(await statusOf(ticket), 403);
});

test('no file outside the folder is read or written', async (t) => {
  const editor = await Editor.start(t, MODEL);
  const outside = mkdtempSync(join(tmpdir(), 'pcpn-outside-'));
  t.after(() => rmSync(outside, { recursive: true }));
  const secret = join(outside, 'secret.cep');
  writeFileSync(secret, 'event Hidden(x: int)\n');
  symlinkSync(secret, editor.path('link.cep'));
  symlinkSync(secret, editor.path('Odd=table.csv'));

  const questions = (name) => [
    ...['read', 'save', 'add', 'keep', 'recall'].map((route) => [
      route,
      { file: name, text: 'new' },
    ]),
    ['export', { file: name, target: 'copy.cep' }],
    ['run', { file, events: name }],
    ['import', { files: [{ file: name, text: '' }] }],
  ];
  const names = [secret, `../${basename(outside)}/secret.cep`, 'link.cep', '.pcpn-edit', '-'];
  for (const [route, body] of [
    ...names.flatMap(questions),
    ['export', { file, target: `../../../${basename(outside)}/secret.cep` }],
    ['run', { file, events: 'table.csv', type: 'Odd' }],
  ]) {
    const { done, messages, text } = await editor.ask(route, body);
    assert.deepEqual([done, text], [false, ''], JSON.stringify([route, body]));
    assert.match(messages, /not (the|a plain) name|not a plain file/);
  }
  const replay = `event E(x: int)\nscenario old for 1 hour\n  replay "${secret}"\n`;
  assert.match((await editor.ask('run', { file, text: replay })).messages, /--allow-read/);
  assert.equal(readFileSync(secret, 'utf8'), 'event Hidden(x: int)\n');
  assert.deepEqual(readdirSync(outside), ['secret.cep']);
});

test('a run without end holds up nothing, and stops when its question is dropped', async (t) => {
  const editor = await Editor.start(t, 'examples/philosophers.pcpn');
  const scratch = () => readdirSync(editor.path('.pcpn-edit')).filter((name) => name.length === 6);
  const asking = new AbortController();
  const endless = editor.ask(
    'report',
    { file: 'philosophers.pcpn', runs: 1e6, steps: 1e15 },
    asking.signal,
  );
  await until(() => scratch().length === 1);
  assert.equal((await editor.answer('state', { file: 'philosophers.pcpn', steps: 3 })).step, 3);
  assert.equal(scratch().length, 1);
  asking.abort();
  await assert.rejects(endless);
  await until(() => scratch().length === 0);
});

test('questions of the wrong shape get an answer', async (t) => {
  const editor = await Editor.start(t, MODEL);
  const routes =
    'list read add recall import export revise state timeline times page amend preview run explain test replicate other';
  const members =
    'text bytes cards rows choices files events steps instance number runs times tag change from settings';
  const odd = [
    null,
    -1,
    'x',
    [null, 1, {}, { kind: 'then', id: 'a', inputs: ['a', 1], rows: [1, {}], cells: 1 }],
  ];
  for (const route of routes.split(' '))
    for (const member of members.split(' '))
      for (const value of odd) {
        const text = route === 'revise' ? { text: '', change: 'cards' } : {};
        const { done, messages } = await editor.ask(route, {
          file,
          runs: 2,
          ...text,
          [member]: value,
        });
        assert.ok(done || messages, `${route} fails silently on ${member}`);
      }
  assert.match((await editor.ask('list', undefined)).messages, /not JSON/);
});

test('every model goes from text to cards and back unchanged', async (t) => {
  const editor = await Editor.start(t);
  const paths = ['examples', 'tests'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(ROOT, folder, path)),
  );
  let count = 0;
  for (const path of paths.filter((each) => /\.(cep|epl|tesla|pattern)$/.test(each))) {
    const together = path.endsWith('.pattern')
      ? paths.filter((each) => dirname(each) === dirname(path) && each.endsWith('.domain'))
      : [];
    const files = [path, ...together].map((each) => ({
      file: basename(each),
      bytes: readFileSync(each, 'latin1'),
    }));
    const imported = await editor.ask('import', { files });
    if (!imported.done) continue; // some are there to be refused
    const { text } = await editor.ask('export', { file, text: imported.text, target: file });
    const { cards } = await editor.answer('revise', { file, text });
    const back = await editor.answer('revise', { file, text: '', cards, change: 'cards' });
    assert.equal(back.text, text, path);
    assert.deepEqual(back.cards, cards, path);
    assert.deepEqual((await editor.answer('revise', { file, text, cards })).cards, cards, path);
    count++;
  }
  assert.ok(count > 240, `only ${count} models were read`);
});

test('a watched run is the one that the command line makes', async (t) => {
  const models = readdirSync(join(ROOT, 'examples')).filter(
    (name) =>
      name.endsWith('.cep') &&
      /^scenario/m.test(readFileSync(join(ROOT, 'examples', name), 'utf8')),
  );
  const editor = await Editor.start(t, ...models.map((name) => `examples/${name}`));
  assert.ok(models.length > 5);
  for (const model of models) {
    const { marks } = await editor.answer('timeline', { file: model, seed: 5, replication: 3 });
    const watched = marks.filter(({ complex }) => complex).map(({ event }) => event);
    const run = editor.command(
      'run',
      model,
      '--seed',
      '5',
      '--replication',
      '3',
      '--format',
      'json',
    );
    assert.deepEqual(watched, JSON.parse(run), model);
  }
});
