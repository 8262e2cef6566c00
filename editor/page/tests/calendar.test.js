// Local times, calendar periods, and the choices that a file of readings leaves open.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { User, launchBrowser } from './driver.js';

const browser = await launchBrowser();
after(() => browser.close());

const DAILY = `zone "Europe/Madrid"

event R(value: double)

pattern Day
  from r: R over each day
  emit value = avg(r.value)
`;

/** Hourly rows from 01:00 on the first of July. */
function table(count, valueAt) {
  const row = (_, index) => {
    const time = new Date(Date.UTC(2024, 6, 1, index + 1)).toISOString().slice(0, 16);
    return `${time.replace('T', ' ')},${valueAt(index)}\n`;
  };
  return `time,value\n${Array.from({ length: count }, row).join('')}`;
}

async function openTable(t, text) {
  const user = await User.openText(t, browser, DAILY, 'feed', { 'log.csv': text });
  await user.tab('From a file');
  await user.field('File in the folder').selectOption('log.csv');
  return user;
}

async function found(user, count) {
  await user.sees(new RegExp(`^${count} complex events?$`));
  await user.settle();
  return user.field('Complex events').locator('td:nth-child(odd)').allTextContents();
}

test('a daily mean in a zone is drawn with cards, and read back', async (t) => {
  const user = await User.openText(t, browser, 'event R(value: double)\n', '');
  const add = async (kind) => {
    await user.page.locator('.palette').getByText(kind, { exact: true }).click();
    await user.region('Chosen card').getByRole('heading', { name: kind }).waitFor();
  };
  await user.choose('Event type R');
  for (const kind of ['Take events', 'Calendar period', 'Complex event']) {
    await add(kind);
    await user.region('Chosen card').locator('.input').waitFor();
    await user.settle();
    if (kind !== 'Take events') continue;
    await user.field('Only if').click();
    await user.press('hour()');
    await user.fill('Only if', `${await user.field('Only if').inputValue()} >= 8`);
  }
  await user.press('+ period_start()');
  await add('Time zone');
  await user.fill('Zone', 'Europe/Madird');
  assert.match(await user.card('Time zone').locator('.card.error').textContent(), /Madird/);
  await user.fill('Zone', 'Europe/Madrid');
  await user.sees('No errors');
  await user.save();
  const text = user.editor.read('model.cep');
  assert.match(text, /^zone "Europe\/Madrid"$/m);
  assert.match(text, /where hour\(\) >= 8 over each day\n {2}emit start = period_start\(\)/);
  await user.tab('In English');
  await user.sees('where the hour of the day is at least 8');
  await user.sees('start as the start of the period');
});

test('times are typed and shown in the zone of the model', async (t) => {
  const user = await User.openText(t, browser, DAILY, 'feed');
  for (const [index, time] of ['2024-10-26 23:30', '2024-10-28 00:30'].entries()) {
    await user.press('Add an event');
    await user.fill(`Time in row ${index + 1}`, time);
    await user.fill(`value in row ${index + 1}`, '5');
  }
  await user.sees('2024-10-27 00:00:00 +02:00');
  await user.tab('Watch');
  await user.press('Alert');
  assert.match(await user.page.locator('output').textContent(), /2024-10-27 00:00:00 \+02:00$/);
  await user.region('Explanation').getByText('emitted by the pattern Day').waitFor();
  await user.region('Timeline').getByText('2024-10-28 00:30:00 +01:00').waitFor();
});

test('rows that are stamped at their end belong to their day, and the last day closes', async (t) => {
  const user = await openTable(
    t,
    table(36, (index) => (index < 24 ? 10 : 20)),
  );
  await user.field('Rows are stamped at').selectOption('ending');
  await user.settle();
  await user.press('Use these columns');
  assert.deepEqual(await found(user, 1), ['2024-07-02 00:00:00 +02:00', 'value = 10']);
  await user.sees(/still open/i);
  await user.field('When the events end, close the batches and waits that are still open').check();
  assert.equal((await found(user, 2)).at(-1), 'value = 20');
});

test('a marker goes into no mean unless the user says that it is a reading', async (t) => {
  const user = await openTable(
    t,
    table(200, (index) => (index % 9 === 4 ? -200 : 1 + (index % 8))),
  );
  const means = async () => {
    await user.press('Use these columns');
    const cells = await found(user, 8);
    return cells.flatMap((cell) => /^value = (.*)/.exec(cell)?.[1] ?? []).map(Number);
  };
  await user.sees('-200 looks like a marker');
  assert.ok(await user.button('Use these columns').isDisabled());
  await user.press('It means no value');
  assert.ok((await means()).every((mean) => mean > 0));
  await user.fill('Cells that mean “no value”', '');
  await user.press('It is a reading');
  assert.ok((await means()).every((mean) => mean < 0));
});
