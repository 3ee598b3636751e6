import type { FuzzTarget } from '../fuzzer.js';
import { admission } from './admission.js';
import { patches } from './patches.js';
import { quantities } from './quantities.js';
import { rendering } from './rendering.js';
import { repairs } from './repairs.js';
import { selectors } from './selectors.js';

/** Admission comes last, since it leaves webhooks registered in the cluster. */
export const targets: Record<string, FuzzTarget> = {
  quantities,
  selectors,
  patches,
  repairs,
  rendering,
  admission,
};
