import { describe, expect, it } from 'vitest';
import { memoizeRecent } from './remember.js';

describe('memoizeRecent', () => {
  it('answers each text once, whatever it is called and even with nothing', () => {
    const asked: string[] = [];
    const answer = memoizeRecent((text) => void asked.push(text));
    const texts = ['__proto__', 'constructor', '', '0', '00', '-0', 'é'];
    for (const text of [...texts, ...texts]) expect(answer(text)).toBeUndefined();
    expect(asked).toEqual(texts);
  });

  it('keeps neither long texts nor very many', () => {
    let questions = 0;
    const count = memoizeRecent(() => ++questions);
    const long = 'x'.repeat(1000);
    expect([count(long), count(long), count('first')]).toEqual([1, 2, 3]);
    for (let index = 0; index < 5000; index++) count(`other-${index}`);
    expect(count('first')).toBe(5004);
  });
});
