import { afterAll, beforeAll, describe } from 'vitest';
import { testDaysAfter } from '../../cluster/days-after.js';
import { buildFromEnvironment } from '../chart.js';
import { Installation } from './installation.js';

describe('a running fleet under OpenYurt 1.7', () => {
  let openyurt: Installation;
  beforeAll(async () => {
    openyurt = await Installation.open(buildFromEnvironment());
    openyurt.holdsPods = true;
  });
  afterAll(() => openyurt.close());
  testDaysAfter(() => openyurt.cluster);
});
