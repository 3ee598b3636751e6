import type { Repair } from './finding.js';
import type { Json } from './json.js';
import type { Path } from './path.js';
import { quote } from './wording.js';

export function setTo(path: Path, value: Json, title: string): Repair {
  return { title, changes: [{ action: 'set', path, value }] };
}

export function changeTo(path: Path, value: string | number | boolean): Repair {
  return setTo(path, value, `Change to ${quote(value)}`);
}

export function renameTo(path: Path, key: string): Repair {
  return { title: `Rename to ${quote(key)}`, changes: [{ action: 'rename', path, key }] };
}

export function removal(path: Path, title: string): Repair {
  return { title, changes: [{ action: 'remove', path }] };
}
