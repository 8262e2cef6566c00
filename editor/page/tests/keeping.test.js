// The editor neither loses nor changes what the user has made.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Editor, User, launchBrowser } from './driver.js';

const browser = await launchBrowser();
after(() => browser.close());

const MODEL = 'sick-building.cep';

const openExample = (t, file = MODEL, view = '') => User.openExample(t, browser, file, view);
const openText = (t, text, view = '') => User.openText(t, browser, text, view);

async function change(user, card, box, text) {
  await user.choose(card);
  await user.fill(box, text);
}

const draftIsSent = (user) => user.page.waitForFunction(() => localStorage.length === 0);

test('a second tab leaves the unsaved edit of the first alone', async (t) => {
  const first = await openExample(t);
  const second = await first.anotherTab(t);
  await second.open(MODEL, 'study');
  await change(first, 'Parameter limit', 'Value', '41.0');
  await draftIsSent(first);
  await second.fill('Seed', '7');
  await draftIsSent(second);
  await first.reload();
  assert.match(await first.text(), /limit = 41.0/);
  assert.ok(await first.button('Save').isEnabled());

  await first.page.close();
  const later = await User.arrive(t, browser, first.editor);
  await later.open(MODEL);
  assert.match(await later.text(), /limit = 41.0/);
});

test('two tabs each keep their own edit, also once both are closed', async (t) => {
  const first = await openExample(t);
  const { editor } = first;
  const second = await first.anotherTab(t);
  await second.open(MODEL);
  await change(first, 'Parameter limit', 'Value', '41.0');
  await change(second, 'Parameter limit', 'Value', '42.0');
  await first.reload();
  assert.match(await first.text(), /limit = 41.0/);
  await draftIsSent(first);
  await first.page.close();
  await second.page.close();

  const visit = async () => {
    const user = await User.arrive(t, browser, editor);
    await user.open(MODEL);
    return user;
  };
  const newer = await visit();
  await newer.save();
  await draftIsSent(newer);
  assert.match(editor.read(MODEL), /limit = 42.0/);
  const older = await visit();
  assert.match(await older.text(), /limit = 41.0/);
  await older.press('Load that version');
  await older.button('Saved').waitFor();
  await draftIsSent(older);
  assert.ok(await (await visit()).button('Saved').isVisible());
});

test('a draft from before there were several is taken up', async (t) => {
  const editor = await Editor.start(t, `examples/${MODEL}`);
  const [version] = (await editor.ask('read', { file: MODEL })).text.split('\n');
  const disk = { main: { text: editor.read(MODEL), version }, layout: { text: '', version: '' } };
  const work = { text: disk.main.text.replace('35.0', '44.0'), cards: [], lead: 'text' };
  const draft = { unsaved: { work, disk }, feed: {}, design: {} };
  editor.write(`.pcpn-edit/${MODEL}.draft`, JSON.stringify({ time: 1, draft }));
  const user = await User.arrive(t, browser, editor);
  await user.open(MODEL);
  await user.save();
  assert.match(editor.read(MODEL), /limit = 44.0/);
});

test('a layout of format 1 opens with its positions and its unfinished cards', async (t) => {
  const editor = await Editor.start(t);
  editor.write('old.cep', '# Mine\n\nevent A(x: int)\n\nmonitor any: stop at first A\n');
  editor.write(
    'old.cep.layout',
    `{"format": 1, "cards": [
{"id":"c1","kind":"event","x":11,"y":12,"slots":{"note":"# Mine\\n\\n","name":"A"},"rows":[{"name":"x","value":"int"}],"inputs":[]},
{"id":"c2","kind":"take","x":11,"y":100,"slots":{"alias":"a"},"rows":[],"inputs":["c1"]},
{"id":"c3","kind":"sliding","x":11,"y":200,"slots":{"length":""},"rows":[],"inputs":["c2"]},
{"id":"c4","kind":"pattern","x":11,"y":300,"slots":{"name":"P","from note":"# Why"},"rows":[],"inputs":["c3"]},
{"id":"c5","kind":"chance","x":333,"y":44,"slots":{"name":"any"},"rows":[],"inputs":["c1"]}
]}
`,
  );
  const user = await User.arrive(t, browser, editor);
  await user.open('old.cep');
  assert.match(await user.card('Stop at first any').getAttribute('style'), /333px, ?44px/);
  await change(user, 'Sliding window', 'The last', '1 hour');
  await user.save();
  assert.equal(
    editor.read('old.cep'),
    '# Mine\n\nevent A(x: int)\n\npattern P\n  # Why\n  from a: A over last 1 hour\n  emit P()\n\n' +
      'monitor any: stop at first A\n',
  );
});

const DETOURS = {
  undoing: async (user, box) => {
    await user.fill('Comment', 'x');
    await user.key('Control+z');
    assert.equal(await user.field(box).inputValue(), '');
  },
  tidying: (user) => user.press('Tidy up'),
  'typing in the text': async (user) => {
    await user.page.locator('.cm-line').first().click();
    await user.key('End');
    await user.key('x');
    await user.key('Backspace');
  },
  'saving and reloading': async (user) => {
    await user.save();
    await user.reload();
  },
};

for (const [name, detour] of Object.entries(DETOURS))
  test(`what is unfinished keeps its place after ${name}`, async (t) => {
    const user = await openExample(t);
    const original = user.editor.read(MODEL);
    for (const [card, box, text] of [
      ['Readings rising', 'Lasts', '300 minutes'],
      ['Sliding window', 'The last', '1 hour'],
    ]) {
      await change(user, card, box, '');
      await detour(user, box);
      await change(user, card, box, text);
    }
    await user.save();
    assert.equal(user.editor.read(MODEL), original);
  });

test('an export and a study say what is left out', async (t) => {
  const user = await openText(
    t,
    'event E(x: int)\npattern Early from e: E over last 1 hour emit x = e.x\n' +
      'pattern Late from e: E emit x = e.x\n',
  );
  await user.page.getByText('last 1 hour', { exact: true }).click();
  await user.fill('The last', '');
  assert.doesNotMatch(await user.export('.epl'), /Early/);
  const words = "Unfinished, and so left out: Complex event 'Early'.";
  await user.page.locator('.notice').getByText(words).waitFor();
  await user.tab('Study');
  await user.page.locator('.banner').getByText(words).waitFor();
});

test('a comment stays on the card that it was typed on, and is in the text', async (t) => {
  const user = await openText(
    t,
    'event A(x: int)\npattern P from every a: A then (wait 1 minute) within 2 minutes\n' +
      '  over last 1 hour emit x = a.x\n',
  );
  const cards = ['Take events', 'Every', 'Wait', 'Within', 'Followed by', 'Sliding window'];
  for (const card of cards) await change(user, card, 'Comment', `About ${card}`);
  await user.save();
  await user.reload();
  for (const card of cards) {
    assert.ok(user.editor.read('model.cep').includes(`# About ${card}\n`), card);
    await user.choose(card);
    assert.match(await user.comment(), new RegExp(`^(# )?About ${card}$`));
  }
});

test('deleting a card leaves the description and the headings', async (t) => {
  const user = await openExample(t);
  for (const card of ['Event type CO', 'Readings steady']) {
    await user.choose(card);
    await user.press('Delete');
  }
  await user.save();
  assert.match(user.editor.read(MODEL), /^# Carbon monoxide builds up/);
  assert.match(user.editor.read(MODEL), /^# The three studies/m);
});

const NET = 'philosophers.pcpn';

async function typeMarking(t) {
  const user = await openExample(t, NET);
  await user.page.locator('[data-list=places][aria-label$=Think]').click();
  await user.fill('Initial marking', '1`ph(3)');
  return user;
}

test('Ctrl+S saves the inscription that is being typed, and typing goes on', async (t) => {
  const user = await typeMarking(t);
  assert.ok(await user.button('Save').isEnabled());
  await user.key('Control+s');
  await user.button('Saved').waitFor();
  assert.match(user.editor.read(NET), /1`ph\(3\)/);
  await user.page.keyboard.type('++1`ph(4)');
  await user.save();
  assert.match(user.editor.read(NET), /1`ph\(3\)\+\+1`ph\(4\)/);
});

test('an inscription that is being typed outlasts a reload', async (t) => {
  const user = await typeMarking(t);
  await user.reload();
  assert.match(await user.export('.pcpn'), /1`ph\(3\)/);
});

test('undo brings back a typed row, and leaves the test that was kept', async (t) => {
  const user = await openExample(t, MODEL, 'feed');
  await user.tab('Typed in');
  await user.press('Add an event');
  await user.fill('value in row 1', '30');
  await user.key('Enter');
  await user.fill('value in row 2', '44');
  await user.fill('Title of the test', 'two readings');
  await user.press('Keep as a test');
  await user.region('Tests').getByText('two readings').waitFor();
  await user.save();
  await user.press('Remove row 2');
  await user.tab('Draw');
  await user.press('Undo');
  assert.equal(await user.field('value in row 2').inputValue(), '44');
  assert.ok(await user.button('Saved').isVisible());
  assert.ok(await user.region('Tests').getByText('two readings').isVisible());
  await user.press('Redo');
  assert.equal(await user.field('value in row 2').count(), 0);
});

test('watching a row of a study changes neither the feed nor an export', async (t) => {
  const user = await openExample(t, MODEL, 'study');
  const before = await user.export('.pcpn');
  await user.fill('high', '0.777');
  await user.fill('Runs', '16');
  await user.press('Run the study');
  await user.press('Watch');
  await user.sees('high = 0.777');
  assert.equal(await user.export('.pcpn'), before);
  await user.tab('Feed');
  assert.equal(await user.field('high').inputValue(), '');

  await user.fill('high', '0.888');
  assert.match(await user.export('.pcpn'), /0\.888/);
  await user.page.locator('.notice').getByText('high = 0.888').waitFor();
});

test('results go when the scenario, a value, the seed or the model changes', async (t) => {
  const user = await openExample(t, MODEL, 'study');
  const results = user.region('reach_unhealthy');
  await user.fill('Runs', '16');
  await user.press('Run the study');
  for (const alter of [
    () => user.field('calm').check(),
    () => user.fill('high', '0.7'),
    () => user.fill('Seed', '2'),
    () => user.field('Experiment').selectOption('ramp'),
    async () => {
      await user.tab('Draw');
      await change(user, 'Parameter limit', 'Value', '30.0');
      await user.tab('Study');
    },
  ]) {
    assert.ok(await results.isVisible());
    await alter();
    assert.ok(await results.isHidden(), String(alter));
    await user.press('Undo');
  }
});

const DRAWS = `event L(v: double)
parameter top = 0.99
scenario s for 30 hours every 1 hour send L(v = uniform(0, 1))
monitor soon: time of first l: L where l.v > top in hours
`;

function replicate({ editor }, ...options) {
  return JSON.parse(editor.command('replicate', 'model.cep', '--format', 'json', ...options))
    .results;
}

test('an experiment runs to the precision that it asks for', async (t) => {
  const model = `${DRAWS}monitor high: stop at first l: L where l.v > top
experiment close run to within 0.015`;
  const user = await openText(t, model, 'study');
  await user.field('Experiment').selectOption('close');
  await user.press('Run the study');
  const [{ runs }] = replicate(user, '--experiment', 'close');
  assert.ok(runs > 1000);
  assert.equal(
    await user.page.locator('.results h2').textContent(),
    `${runs.toLocaleString('en')} runs, to within 0.015`,
  );
});

test('a value that is left over does not cancel the sweep of an experiment', async (t) => {
  const model = `${DRAWS}experiment both with top = 0.9, 0.95 run 16 times`;
  const user = await openText(t, model, 'study');
  await user.fill('top', '0.5');
  await user.field('Experiment').selectOption('both');
  await user.press('Run the study');
  const rows = user.region('soon').locator('table').first().locator('tbody td:first-child');
  assert.deepEqual(await rows.allTextContents(), ['top = 0.9', 'top = 0.95']);
});

test('the time to an event comes with its probability, and counts every run', async (t) => {
  const user = await openText(t, DRAWS, 'study');
  await user.fill('top', '0.99,0.9');
  await user.press('Run the study');
  const [rare, common] = replicate(user, '--set', 'top=0.99,0.9').map((each) => each.monitors.soon);
  assert.ok(rare.n < 500);
  assert.deepEqual(await user.region('soon').locator('b').allTextContents(), [
    `${rare.n / 10}%`,
    `${common.n / 10}%`,
    'not reached',
    `${common.median.value}`,
  ]);
});

test('a figure of runs that were stopped says so', async (t) => {
  const model = `${DRAWS}monitor low: stop at first l: L where l.v < 0.01
monitor high: chance of l: L where l.v > top`;
  const user = await openText(t, model, 'study');
  await user.press('Run the study');
  const [{ monitors }] = replicate(user);
  assert.match(monitors.high.of, /low/);
  assert.ok(await user.region('high').getByText(monitors.high.of).isVisible());
  assert.equal(
    await user.region('high').locator('b').textContent(),
    `${Math.round(1000 * monitors.high.mean) / 10}%`,
  );
});

test('occurrences show as their count', async (t) => {
  const editor = await Editor.start(t);
  editor.write(
    'net.pcpn',
    'colset UNIT = unit;\nplace P : UNIT = 7`()\ntransition T\n  in P: ()\n' +
      'monitor Fired: occurrences\n  transition T\n',
  );
  const user = await User.arrive(t, browser, editor);
  await user.open('net.pcpn', 'study');
  await user.press('Run the study');
  assert.equal(await user.region('Fired').locator('b').textContent(), '7');
});
