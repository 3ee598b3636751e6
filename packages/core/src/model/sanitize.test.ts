import { expect, test } from 'vitest';
import { sanitize } from './sanitize.js';

test('spells out exactly the controls, line separators and marks of direction', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  expect(characters.filter((character) => sanitize(character) !== character)).toEqual(
    characters.filter((character) => /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(character)),
  );
});
