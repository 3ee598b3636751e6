import { existsSync, readFileSync } from 'node:fs';

const deviceList = '/proc/self/net/dev';

/** The devices in the text of `/proc/self/net/dev`, which lists those that are down too. */
export function devicesIn(list: string): string[] {
  return [...list.matchAll(/^\s*([^\s:|]+):/gm)].map(([, name]) => name!);
}

/** OpenYurt's manager listens on every address, and no flag changes that. */
export function requireOnlyLoopback(
  devices = existsSync(deviceList) ? devicesIn(readFileSync(deviceList, 'utf8')) : [],
): void {
  if (devices.join() === 'lo') return;
  throw new Error(
    `OpenYurt's manager listens on every address, so it runs only where loopback is the one network device. ` +
      `Start the command on Linux with: unshare -rn sh -c 'ip link set lo up && COMMAND'`,
  );
}
