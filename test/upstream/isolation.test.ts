import { expect, it } from 'vitest';
import { devicesIn, requireOnlyLoopback } from './isolation.js';

const listOf = (...devices) =>
  ['Inter-|   Receive', ' face |bytes', ...devices.map((name) => `  ${name}: 0 0`)].join('\n');

it('lets the manager start where there is only loopback', () => {
  expect(() => requireOnlyLoopback(devicesIn(listOf('lo')))).not.toThrow();
});

it.each([[['lo', 'eth0']], [['wlan0']], [[]]])('refuses the devices %j', (devices) => {
  expect(() => requireOnlyLoopback(devicesIn(listOf(...devices)))).toThrow('unshare');
});
