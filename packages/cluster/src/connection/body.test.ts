import { expect, it } from 'vitest';
import { bodyText } from './body.js';

it('sends the ends of an int64 as they were read, and leaves strings alone', () => {
  const json = String.raw`[9223372036854775807,-9223372036854775808,"\":9223372036854776000",1]`;
  expect(bodyText(JSON.parse(json))).toBe(json);
});
