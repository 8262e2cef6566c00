// Events, nets and imports, and that nothing is lost or misread on the way.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Editor, ROOT, User, launchBrowser } from './driver.js';

const browser = await launchBrowser();
after(() => browser.close());

const MODEL = 'sick-building.cep';

const openExample = (t, path = MODEL, view = '') => User.openExample(t, browser, path, view);

async function setLimit(user, value) {
  await user.press('Fit');
  await user.card('Parameter limit').click();
  await user.fill('Value', value);
}

test('typed events are run, explained and kept as a test', async (t) => {
  const user = await openExample(t, MODEL, 'feed');
  await user.tab('Typed in');
  await user.press('Add an event');
  await user.fill('room in row 1', 'B2');
  await user.fill('value in row 1', 'high');
  await user.sees("row 1: value must be a number such as 3.5, not 'high'");
  await user.fill('value in row 1', '30');
  await user.key('Enter');
  await user.fill('value in row 2', '44');
  await user.sees('3 complex events');
  await user.button('Why?').last().click();
  await user.sees('a.value >= limit holds');
  await user.fill('Title of the test', 'two readings');
  await user.press('Keep as a test');
  await user.region('Tests').locator('.holds', { hasText: 'two readings' }).waitFor();
  await user.save();
  assert.match(user.editor.read(MODEL), /at 5 minutes: CO_Unhealthy\(room = "B2", value = 37/);
  user.editor.command('test', MODEL);
});

test('a dropped table is previewed, confirmed, run and watched', async (t) => {
  const user = await openExample(t, 'tutorial/rooms.cep', 'feed');
  const text = readFileSync(join(ROOT, 'examples/tutorial/export.csv'), 'utf8');
  const dataTransfer = await user.page.evaluateHandle((content) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([content], 'export.csv'));
    return dropped;
  }, text);
  await user.page.locator('.feed').dispatchEvent('drop', { dataTransfer });
  await user.sees('-999 looks like a marker');
  await user.fill('Cells that mean “no value”', '-999');
  await user.sees('co = no value');
  await user.press('Use these columns');
  const events = JSON.parse(
    user.editor.command(
      'run',
      'rooms.cep',
      '--events',
      'export.csv',
      '--missing',
      '-999',
      '--format',
      'json',
    ),
  );
  await user.sees(`${events.length} complex events`);
  await user.tab('Watch');
  await user.press('Alert');
  await user.region('Explanation').getByText('emitted by the pattern').first().waitFor();
});

for (const file of ['philosophers.pcpn', 'philosophers.cpn'])
  test(`a binding is chosen and a marking changed in ${file}`, async (t) => {
    const editor = await Editor.start(t, 'examples/philosophers.pcpn');
    editor.command('export', 'philosophers.pcpn', '-o', 'philosophers.cpn');
    const before = editor.read(file);
    const user = await User.arrive(t, browser, editor);
    await user.open(file);
    await user.page.locator('[data-list=places][aria-label$=Eat]').click();
    for (const philosopher of ['ph(2)', 'ph(4)']) {
      await user.region('Enabled').getByText(`p = ${philosopher}`).click();
      await user.settle();
    }
    assert.equal(await user.page.locator('.held').textContent(), '1`ph(2)++1`ph(4)');
    await user.press('Restart');
    await user.page.locator('[data-list=places][aria-label$=Think]').click();
    await user.fill('Initial marking', '1`ph(3)');
    await user.key('Enter');
    await user.page.locator('.held', { hasText: /^1`ph\(3\)$/ }).waitFor();
    await user.save();
    assert.equal(editor.read(file), before.replace('PH.all ()', '1`ph(3)'));
  });

test('a net is entered page by page', async (t) => {
  const editor = await Editor.start(t, 'tests/cases/rules/pages/substitution-ports.pcpn');
  const user = await User.arrive(t, browser, editor);
  await user.open('substitution-ports.pcpn');
  const shown = user.page.locator('.pages [aria-current=true]');
  const top = await shown.textContent();
  await user.page.locator('[data-list=transitions]:has(.inner)').first().dblclick();
  await user.button('Page above').waitFor();
  assert.notEqual(await shown.textContent(), top);
  await user.press('Page above');
  assert.equal(await shown.textContent(), top);
  await user.field('Pace').selectOption('fast');
  await user.button('Play').click();
  await user.page.locator('output', { hasText: 'Step 4 ' }).waitFor();
});

test('a long study shows its intervals meanwhile, and stops at will', async (t) => {
  const user = await openExample(t, MODEL, 'study');
  await user.fill('high', '0.65,0.67');
  await user.fill('Runs', '1000000000');
  await user.button('Run the study').click();
  await user.region('reach_unhealthy').getByText('high = 0.67').waitFor();
  await user.press('Stop');
  await user.sees(/^[\d,]+ of 1,000,000,000 runs each$/);
  assert.ok(await user.button('Download the report').isEnabled());
});

test('examples and imports become files, beside those that have their name', async (t) => {
  const editor = await Editor.start(t);
  editor.write(MODEL, '# Mine\n');
  const user = await User.arrive(t, browser, editor);
  await user.open();
  await user.page.getByText('Sick building').click();
  await user.sees('sick-building-2.cep');
  assert.equal(editor.read(MODEL), '# Mine\n');

  editor.command('export', 'sick-building-2.cep', '-o', 'rules.epl');
  editor.command('export', 'rules.epl', '-o', 'expected.cep');
  await user.open();
  await user.page.locator('input[type=file]').setInputFiles(editor.path('rules.epl'));
  await user.card('Complex event CO_Unhealthy').waitFor();
  assert.equal(editor.read('rules.cep'), editor.read('expected.cep'));
});

test('a file that has changed on disk is replaced only at the user’s word', async (t) => {
  const user = await openExample(t);
  const theirs = `${user.editor.read(MODEL)}\n# Theirs\n`;
  await setLimit(user, '40.0');
  user.editor.write(MODEL, theirs);
  await user.press('Save');
  await user.sees('has been changed by another program');
  assert.equal(user.editor.read(MODEL), theirs);
  await user.press('Save mine instead');
  await user.button('Saved').waitFor();
  assert.match(user.editor.read(MODEL), /limit = 40.0/);
});

test('neither a reload nor a killed server loses an edit', async (t) => {
  const user = await openExample(t);
  const { editor, page } = user;
  await setLimit(user, '41.0');
  await page.reload();
  await user.sees('parameter limit = 41.0');
  await setLimit(user, '42.0');
  await page.waitForFunction(() => localStorage.length === 0);

  const stranger = await User.arrive(t, browser, editor);
  await editor.stop('SIGKILL');
  await editor.serve();
  await stranger.open(MODEL);
  await stranger.sees('parameter limit = 42.0');
  await stranger.page.waitForFunction(() => localStorage.length === 0);

  await user.fill('Value', '43.0');
  await user.sees('pcpn is not answering');
  await user.open(MODEL);
  await user.sees('parameter limit = 43.0');
  assert.match(editor.read(MODEL), /limit = 35.0/);
  await user.save();
  assert.match(editor.read(MODEL), /limit = 43.0/);
  assert.deepEqual(readdirSync(editor.folder).sort(), ['.pcpn-edit', MODEL, `${MODEL}.layout`]);
});

test('text that looks like HTML stays text', async (t) => {
  const markup = '<img src=x onerror=alert(1)>';
  const editor = await Editor.start(t);
  const file = `${markup}.cep`;
  editor.write(
    file,
    `event E(s: string)\npattern P\n  from e: E where e.s = "${markup}"\n  emit s = e.s\n` +
      `scenario one for 1 minute\n  every 1 minute\n    send E(s = "${markup}")\n`,
  );
  const user = await User.arrive(t, browser, editor);
  await user.open(file);
  for (const view of ['In English', 'EPL', 'Feed', 'Watch']) {
    await user.tab(view);
    await user.page.locator('main').getByText(markup).first().waitFor();
    assert.equal(await user.page.locator('img').count(), 0);
  }
});
