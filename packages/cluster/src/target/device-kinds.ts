import type { Kind } from '@yurt-toolkit/schemas';

/** yurt-iot-dock brings and runs these, whichever manager there is. */
export const deviceKinds: readonly Kind[] = ['Device', 'DeviceService', 'DeviceProfile'];
