import type { Locator, Page } from 'playwright-core';
import { vi } from 'vitest';

/** How long one attempt waits for its effect. */
const attemptTimeout = 8000;
const keyDelay = 120;

/** VS Code's window, in the terms of a user. */
export class Workbench {
  readonly targetItem: Locator;
  private readonly picker: Locator;
  private readonly problemCount: Locator;

  constructor(readonly page: Page) {
    this.targetItem = page.locator('.statusbar-item[id$=".target"]');
    this.problemCount = page.locator('[id="status.problems"]');
    this.picker = page.locator('.quick-input-widget');
  }

  /** The editor drops input for a part that is not ready, so `action` repeats until it shows. */
  async repeatUntil(effect: Locator, action: () => Promise<unknown>): Promise<void> {
    await vi.waitFor(
      async () => {
        await action();
        await effect.first().waitFor({ timeout: attemptTimeout });
      },
      { timeout: 180_000 },
    );
  }

  /** An editor group, counted from the left. */
  column(index: number): Locator {
    return this.page.locator('.editor-group-container').nth(index);
  }

  activeTab(name: string): Locator {
    return this.page.locator('.editor-group-container.active .tab.active', { hasText: name });
  }

  async open(file: string): Promise<void> {
    const row = this.row(file);
    await this.repeatUntil(row, async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+P');
      await this.picker.locator('input').fill(file, { timeout: attemptTimeout });
    });
    await row.click();
    await this.activeTab(file).waitFor();
  }

  async runCommand(title: string): Promise<void> {
    await this.repeatUntil(this.row(title), async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.picker.locator('input').fill(`>${title}`, { timeout: attemptTimeout });
    });
    await this.row(title).click();
  }

  /** Answers the picker that asks `question`. */
  async pick(question: string, label: string): Promise<void> {
    await this.picker.getByPlaceholder(question).waitFor();
    await this.row(label).click();
  }

  /** Answers a picker that asks for a text. */
  async answer(text: string): Promise<void> {
    await this.picker.locator('input[type=text]').first().fill(text);
    await this.page.keyboard.press('Enter');
  }

  async complete(suggestion: string): Promise<void> {
    const row = this.page.locator('.suggest-widget.visible .focused', { hasText: suggestion });
    await this.repeatUntil(row, async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+Space');
    });
    await this.page.keyboard.press('Enter');
  }

  /** Types as a quick typist does, with Enter at each line's end, and corrects the editor's indentation. */
  async typeLines(text: string): Promise<void> {
    for (const line of text.trimEnd().split('\n')) {
      await this.page.keyboard.press('Shift+Home');
      const indentation = /^ */.exec(line)![0];
      if (indentation) await this.page.keyboard.insertText(indentation);
      await this.page.keyboard.type(`${line.trimStart()}\n`, { delay: keyDelay });
    }
  }

  /** The numbers of errors and of warnings in the status bar. */
  async problems(): Promise<number[]> {
    return (await this.problemCount.innerText()).match(/\d+/g)!.slice(0, 2).map(Number);
  }

  /** Puts the cursor at the end of the first line on screen that holds `text`. */
  async goTo(text: string): Promise<void> {
    // The light bulb may cover the start of the line.
    await this.line(text).click({ position: { x: 60, y: 5 } });
    await this.page.keyboard.press('End');
  }

  line(text: string, within: Locator = this.column(0)): Locator {
    return within.locator('.view-line', { hasText: text }).first();
  }

  /** The lines on screen. The editor keeps them in no order, and draws spaces as no-break ones. */
  async textIn(part: Locator): Promise<string> {
    const lines = await part
      .locator('.view-lines > .view-line')
      .evaluateAll((elements) =>
        elements.map((line) => ({ top: line.getBoundingClientRect().top, text: line.textContent })),
      );
    lines.sort((one, other) => one.top - other.top);
    return lines.map(({ text }) => text.replaceAll('\u00a0', ' ')).join('\n');
  }

  private row(label: string): Locator {
    return this.picker.locator('.monaco-list-row .label-name', { hasText: label }).first();
  }
}
