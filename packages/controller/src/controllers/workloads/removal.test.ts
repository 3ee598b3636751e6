import { describe, expect, it } from 'vitest';
import { RemovalLog } from './removal.js';

const minute = 60_000;

function newLog() {
  const clock = { now: 0 };
  return { clock, log: new RemovalLog(() => clock.now) };
}

describe('RemovalLog', () => {
  it('counts each removal for ten minutes', () => {
    const { clock, log } = newLog();
    log.record('north');
    clock.now = 6 * minute;
    log.record('south');
    expect(log.recent()).toEqual(['north', 'south']);
    clock.now = 11 * minute;
    expect(log.recent()).toEqual(['south']);
  });

  it('waits until no further pool has left for two seconds, except after an edit', () => {
    const { clock, log } = newLog();
    expect(log.timeToSettle(['north'], false)).toBe(2000);
    clock.now = 1500;
    expect(log.timeToSettle(['north'], false)).toBe(500);
    expect(log.timeToSettle(['north', 'south'], false)).toBe(2000);
    clock.now = 3500;
    expect(log.timeToSettle(['south', 'north'], false)).toBe(0);
    expect(log.timeToSettle(['west'], true)).toBe(0);
  });
});
