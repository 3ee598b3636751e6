import { expect, test } from 'vitest';
import { parseSubjects } from './select.js';

test.each([
  ['kiosk', '"kiosk" is not a kind of OpenYurt. Write KIND or KIND/NAME'],
  ['yurtapset/kiosk', 'Did you mean "yurtappset"?'],
  ['gateway/east', 'The kind "gateway" has no pools or nodes to show.'],
])('refuses the subject %s', (subject, message) => {
  expect(() => parseSubjects([subject])).toThrow(message);
});
