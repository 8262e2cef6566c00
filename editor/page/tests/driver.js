// An editor on a fresh folder, and a user at it in Chromium.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const PCPN = process.env.PCPN ?? join(ROOT, 'build/pcpn');

export class Editor {
  folder = mkdtempSync(join(tmpdir(), 'pcpn-editor-'));

  /** The files are copied from the project. With a test, the editor ends when that does. */
  static async start(test, ...files) {
    const editor = new Editor();
    for (const file of files) copyFileSync(resolve(ROOT, file), editor.path(basename(file)));
    test?.after(() => editor.close());
    await editor.serve();
    return editor;
  }

  async serve(options = ['--no-browser'], env = {}) {
    this.process = spawn(PCPN, ['edit', this.folder, ...options], {
      env: { ...process.env, ...env },
    });
    this.log = '';
    this.process.stderr.on('data', (text) => (this.log += text));
    this.ended = once(this.process, 'close');
    const failed = this.ended.then(() => assert.fail(this.log));
    this.address = String(await Promise.race([once(this.process.stdout, 'data'), failed])).trim();
  }

  async stop(signal = 'SIGINT') {
    this.process.kill(signal);
    return (await this.ended)[0];
  }

  async close() {
    const status = await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
    assert.equal(status, 130, this.log);
  }

  path = (file) => join(this.folder, file);
  read = (file, encoding = 'utf8') => readFileSync(this.path(file), encoding);
  write = (file, text) => writeFileSync(this.path(file), text);
  command = (...words) =>
    execFileSync(PCPN, words, { cwd: this.folder, encoding: 'utf8', stdio: 'pipe' });

  async ask(route, body, signal) {
    const response = await fetch(this.address + route, {
      method: 'POST',
      body: JSON.stringify(body),
      signal,
    });
    const [messages, ...rest] = (await response.text()).split('\0');
    const text = rest.join('\0');
    return { done: response.headers.get('Pcpn-Outcome') === 'done', messages, text };
  }

  async answer(route, body) {
    const { done, messages, text } = await this.ask(route, body);
    assert.ok(done, messages);
    return JSON.parse(text);
  }
}

export function launchBrowser() {
  const found = () =>
    execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

export class User {
  /** Errors in the page, and requests to anywhere but the editor. */
  mishaps = [];

  /** A test fails if there is a mishap. */
  static async arrive(test, browser, editor, viewport = { width: 1280, height: 720 }) {
    const context = await browser.newContext({ viewport });
    const user = await User.inNewTab(test, context, editor);
    test?.after(() => context.close());
    return user;
  }

  static async openExample(test, browser, path, view) {
    const user = await User.arrive(test, browser, await Editor.start(test, `examples/${path}`));
    await user.open(basename(path), view);
    return user;
  }

  /** The model is in model.cep; the other files are given by name. */
  static async openText(test, browser, text, view, others = {}) {
    const editor = await Editor.start(test);
    for (const file of Object.entries({ 'model.cep': text, ...others })) editor.write(...file);
    const user = await User.arrive(test, browser, editor);
    await user.open('model.cep', view);
    return user;
  }

  /** It shares the browser's storage. */
  anotherTab = (test) => User.inNewTab(test, this.page.context(), this.editor);

  static async inNewTab(test, context, editor) {
    const user = new User();
    const page = await context.newPage();
    Object.assign(user, { editor, page });
    page.on('pageerror', (error) => user.mishaps.push(error.message));
    page.on(
      'console',
      (message) => /Content Security/.test(message.text()) && user.mishaps.push(message.text()),
    );
    page.on(
      'request',
      (request) =>
        /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) ||
        user.mishaps.push(request.url()),
    );
    test?.after(async () => {
      await page.close();
      assert.deepEqual(user.mishaps, []);
    });
    return user;
  }

  async open(file, view = '') {
    await this.page.goto(
      this.editor.address + (file ? `#${new URLSearchParams({ file, view })}` : ''),
    );
    await this.page.locator(file ? '.bar' : '.start').waitFor();
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.page.locator('.bar').waitFor();
    await this.settle();
  }

  async settle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  }

  button = (name) => this.page.getByRole('button', { name, exact: true });
  region = (name) => this.page.getByRole('region', { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  card = (name) => this.page.locator(`.react-flow__node[aria-label="${name}"]`).last();
  sees = (text) => this.page.getByText(text).first().waitFor();

  comment = () => this.page.locator('.inspector textarea').last().inputValue();
  text = () => this.page.locator('.cm-content').innerText();

  /** With the keyboard, since the card may be out of view. */
  async choose(card) {
    await this.card(card).press('Enter');
    await this.settle();
  }

  async press(name) {
    await this.button(name).first().click();
    await this.settle();
  }

  async tab(name) {
    const tab = this.page.getByRole('tab', { name, exact: true });
    await tab.click();
    await tab.and(this.page.locator('[aria-selected=true]')).waitFor();
    await this.settle();
  }

  async fill(name, text) {
    await this.field(name).fill(text);
    await this.settle();
  }

  async key(keys) {
    await this.page.keyboard.press(keys);
    await this.settle();
  }

  /** From the palette to a point on the canvas. */
  async drag(kind, x, y) {
    await this.page
      .locator('.palette')
      .getByText(kind, { exact: true })
      .dragTo(this.page.locator('.react-flow__pane'), { targetPosition: { x, y } });
    await this.settle();
  }

  async link(from, to) {
    await this.card(from).locator('.react-flow__handle.source').hover();
    await this.page.mouse.down();
    const { x, y, width, height } = await this.card(to).boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
    await Promise.all([
      this.page.waitForResponse(/revise$/).then((response) => response.finished()),
      this.page.mouse.up(),
    ]);
    await this.settle();
  }

  async save() {
    await this.press('Save');
    await this.button('Saved').waitFor();
  }

  async export(extension) {
    await this.press('Export…');
    const format = this.page.locator('.menu').getByText(extension, { exact: true });
    return String(await this.download(format));
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), button.click()]);
    return readFileSync(await download.path());
  }
}
