// The whole job, as a user who does not program would do it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Editor, User, launchBrowser } from './driver.js';

const browser = await launchBrowser();
after(() => browser.close());

async function addRow(user, number, name, value) {
  await user.press('Add');
  await user.fill(`Name ${number}`, name);
  if (value) await user.field(`Type ${number}`).selectOption(value);
}

async function drawPatterns(user) {
  await user.drag('Event type', 130, 60);
  await user.fill('Name', 'CO');
  await addRow(user, 1, 'room', 'string');
  await addRow(user, 2, 'value');

  await user.drag('Sliding window', 130, 230);
  await user.link('Event type CO', 'Sliding window');
  await user.drag('Group', 130, 315);
  await user.link('Sliding window', 'Group');
  await user.field('Group by').click();
  await user.press('c.room');
  await user.drag('Aggregate', 130, 400);
  await user.link('Group', 'Aggregate');
  await user.field('Of').click();
  await user.press('c.value');
  await user.drag('Complex event', 130, 485);
  await user.fill('Name', 'CO_Avg');
  await user.link('Aggregate', 'Complex event CO_Avg');
  await user.press('+ c.room');

  await user.drag('Take events', 370, 230);
  await user.fill('Call the event', 'a');
  await user.link('Complex event CO_Avg', 'Take events');
  await user.fill('Only if', 'a.value >= 35');
  await user.drag('Complex event', 370, 315);
  await user.fill('Name', 'CO_Unhealthy');
  await user.link('Take events', 'Complex event CO_Unhealthy');
  await user.press('+ a.room');
  await user.press('+ a.value');
}

async function drawStudy(user) {
  await user.drag('Readings', 600, 145);
  await user.link('Event type CO', 'Readings rising');
  await user.press('+ room');
  await user.fill('Value 1', '"A1"');
  await user.press('+ value');
  await user.fill('Value 2', 'level');
  await user.drag('How likely', 370, 400);
  await user.link('Complex event CO_Unhealthy', 'How likely chance');
}

const DRAWN = `event CO(room: string, value: double)

pattern CO_Avg
  from c: CO over last 1 hour
  group by c.room
  emit room = c.room, value = avg(c.value)

pattern CO_Unhealthy
  from a: CO_Avg where a.value >= 35
  emit room = a.room, value = a.value

scenario rising for 300 minutes
  state level = 4.0
  every 5 minutes
    send CO(room = "A1", value = level)
    level = level + uniform(0.5, 0.65)

monitor chance: chance of CO_Unhealthy
`;

test('from an empty canvas to a study and its exports', async (t) => {
  const editor = await Editor.start(t);
  const user = await User.arrive(t, browser, editor);
  const { page } = user;

  await t.test('the patterns are drawn with the mouse', async () => {
    await user.open();
    await user.fill('Name of the new model', 'co');
    await user.press('New model');
    await drawPatterns(user);
    await drawStudy(user);
    await user.save();
    assert.equal(editor.read('co.cep'), DRAWN);
    await user.sees('No errors');
    await user.tab('In English');
    await user.sees('Take each CO_Avg (called a) where a.value is at least 35.');
    await user.tab('EPL');
    await user.sees('insert into CO_Avg');
  });

  await t.test("the study gives the command line's figures and report", async () => {
    await user.tab('Study');
    await user.press('Run the study');
    const json = editor.command('replicate', 'co.cep', '--format', 'json', '--report', 'co.html');
    const { mean } = JSON.parse(json).results[0].monitors.chance;
    assert.ok(mean > 0.2 && mean < 0.3);
    assert.equal(
      await user.region('chance').locator('b').textContent(),
      `${Math.round(1000 * mean) / 10}%`,
    );
    const report = await user.download(user.button('Download the report'));
    assert.equal(String(report).replaceAll(' -n 1000', ''), editor.read('co.html'));
  });

  await t.test("every export is the command line's", async () => {
    for (const extension of ['.epl', '.cep', '.cpn', '.pcpn', '.svg', '.png', '.dot']) {
      await user.press('Export…');
      const bytes = await user.download(
        page.locator('.menu').getByText(extension, { exact: true }),
      );
      editor.command('export', 'co.cep', '-o', `out${extension}`);
      assert.ok(bytes.equals(editor.read(`out${extension}`, null)), extension);
    }
  });

  await t.test('one replication is stepped to its alert, which is explained', async () => {
    const replication = [...Array(30).keys()]
      .slice(1)
      .find((number) =>
        editor.command('run', 'co.cep', '--replication', `${number}`).includes('CO_Unhealthy'),
      );
    await user.fill('Run to watch', `${replication}`);
    await user.press('Watch');
    await user.press('Step');
    await user.press('Step');
    await user.press('Back');
    assert.equal(await page.locator('output').textContent(), 'Step 1 at time 00:00:00');
    await user.press('Event');
    await user.press('Event');
    assert.match(await page.locator('output').textContent(), /00:05:00/);
    await user.press('Alert');
    assert.match(await page.locator('output').textContent(), /04:55:00/);
    await user.sees('the window over last 1 hour held 12 events');
    assert.equal(await page.locator('.tokens', { hasText: /^12$/ }).count(), 1);
    await user.press('Restart');
    await page.locator('.timeline .alert').click();
    await user.sees('a.value >= 35 holds');
  });
});

test('links are refused with a reason, and errors show on their card', async (t) => {
  const user = await User.arrive(t, browser, await Editor.start(t, 'examples/sick-building.cep'));
  await user.open('sick-building.cep');
  await user.link('Group', 'Sliding window');
  await user.sees("'Sliding window' comes before 'Group'");
  assert.ok(await user.button('Saved').isVisible());
  await user.card('Group').click();
  await user.fill('Group by', 'c.rom');
  assert.match(await user.card('Group').locator('.card.error').textContent(), /rom/);
  await user.key('Control+z');
  await user.sees('No errors');
  await user.key('Control+Shift+z');
  assert.equal(await user.field('Group by').inputValue(), 'c.rom');
});

test('text and cards stay in step, and comments and positions survive', async (t) => {
  const editor = await Editor.start(t, 'examples/sick-building.cep');
  const original = editor.read('sick-building.cep');
  const user = await User.arrive(t, browser, editor);
  const position = () => user.card('Group').evaluate((card) => card.style.transform);
  await user.open('sick-building.cep');
  const arranged = await position();
  await user.card('Group').dragTo(user.page.locator('.react-flow__pane'), {
    targetPosition: { x: 400, y: 600 },
    steps: 3,
  });
  const moved = await position();
  assert.notEqual(moved, arranged);
  await user.card('Sliding window').click();
  await user.fill('The last', '2 hours');
  await user.page.locator('.cm-line', { hasText: 'over last 2 hours' }).click();
  await user.key('End');
  await user.page.keyboard.type(' (');
  await user.sees('The drawing follows again');
  await user.key('Backspace');
  await user.page.keyboard.type('by c.value');
  await user.settle();
  assert.equal(await user.field('By a time of their own').inputValue(), 'c.value');
  await user.fill('By a time of their own', '');
  await user.save();
  assert.equal(editor.read('sick-building.cep'), original.replace('last 1 hour', 'last 2 hours'));
  await user.page.reload();
  assert.equal(await position(), moved);
  await user.press('Tidy up');
  await user.button('Save').waitFor();
  assert.equal(await position(), arranged);
});

test('a pattern is made, copied and deleted with the keyboard', async (t) => {
  const editor = await Editor.start(t);
  editor.write('keys.cep', 'event Door(open: bool)\n');
  const user = await User.arrive(t, browser, editor);
  await user.open('keys.cep');
  await user.card('Event type Door').press('Enter');
  await user.key('/');
  for (const [kind, card] of [
    ['take', 'Take events'],
    ['complex', 'Complex event Alert'],
  ]) {
    await user.page.keyboard.type(`${kind}\n`);
    await user.card(card).waitFor();
    await user.region('Chosen card').locator('.input').waitFor();
  }
  await user.card('Take events').press('Control+Enter');
  await user.key('Control+c');
  await user.key('Control+v');
  await user.key('Control+s');
  await user.button('Saved').waitFor();
  assert.deepEqual(editor.read('keys.cep').match(/^pattern.*\n.*/gm), [
    'pattern Alert\n  from d: Door',
    'pattern Alert2\n  from d: Door',
  ]);
  await user.key('Delete');
  await user.save();
  assert.doesNotMatch(editor.read('keys.cep'), /Alert2/);
});
