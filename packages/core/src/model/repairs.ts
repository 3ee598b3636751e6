import type { Repair } from './finding.js';
import type { Path } from './path.js';
import { quote } from './wording.js';

export function changeTo(path: Path, value: string | number | boolean): Repair {
  return { title: `Change to ${quote(value)}`, changes: [{ action: 'set', path, value }] };
}

export function renameTo(path: Path, key: string): Repair {
  return { title: `Rename to ${quote(key)}`, changes: [{ action: 'rename', path, key }] };
}

export function removal(path: Path, title: string): Repair {
  return { title, changes: [{ action: 'remove', path }] };
}
