import { describe, expect, it } from 'vitest';
import { matchesSelector, parseSelector, toleratesTaint } from './index.js';

const labels = { tier: 'edge', zone: 'a', empty: '', racks: '3' };

describe('selectors', () => {
  it.each([
    ['', true],
    ['tier=edge', true],
    ['tier == edge , zone', true],
    ['tier!=edge', false],
    ['other!=edge', true],
    ['zone in (a, b),!canary', true],
    ['zone notin (b,a)', false],
    ['empty=', true],
    ['racks>2,\nzone in (a,\nb)', true],
    ['racks<3', false],
    ['other=', false],
    ['constructor', false],
  ])('%j matches: %s', (text, matches) => {
    expect(parseSelector(text)).toBeDefined();
    expect(matchesSelector(parseSelector(text), labels)).toBe(matches);
  });

  it.each(['a b', 'a=b c', 'a in (b', 'a,', '=a', 'a in b', 'a>b', 'a\u00a0=b'])(
    '%j is malformed',
    (text) => {
      expect(parseSelector(text)).toBeUndefined();
    },
  );

  it('tells an absent selector from an empty one', () => {
    expect(matchesSelector(undefined, labels)).toBe(false);
    expect(matchesSelector({}, undefined)).toBe(true);
  });
});

describe('a toleration', () => {
  it.each([
    [{ operator: 'Exists' }, true],
    [{ key: 'edge', value: 'shop' }, true],
    [{ key: 'edge' }, false],
    [{ key: 'edge', operator: 'Exists', effect: 'NoExecute' }, false],
    [{ key: 'other', operator: 'Exists' }, false],
  ])('%j tolerates edge=shop:NoSchedule: %s', (toleration, tolerates) => {
    expect(toleratesTaint(toleration, { key: 'edge', value: 'shop', effect: 'NoSchedule' })).toBe(
      tolerates,
    );
  });
});
