import { quote } from '../model/index.js';
import type { Field } from './field.js';

export function checkNoBackstep(path: string, field: Field): boolean {
  if (!/(^|\/)\.\.(\/|$)/.test(path)) return true;
  const message = `The path ${quote(path)} climbs up with "..". Write it without that step.`;
  field.report('invalid-path', message);
  return false;
}

/** Checks an optional path that must stay inside the folder that it starts from. */
export function checkRelativePath(path: string | undefined, field: Field): boolean {
  if (!path) return true;
  if (!path.startsWith('/')) return checkNoBackstep(path, field);
  const message = `${quote(field.key)} must be a relative path, and ${quote(path)} is absolute. Remove the leading "/".`;
  field.report('invalid-path', message);
  return false;
}

/** Checks the required path of a file that the kubelet writes into a volume. */
export function checkFilePath(path: string | undefined, field: Field): void {
  if (!path) field.missing('Name the file to create in the volume.');
  else if (checkRelativePath(path, field) && path.startsWith('..')) {
    const message = `The path ${quote(path)} starts with "..", which the kubelet keeps for itself. Choose another name.`;
    field.report('invalid-path', message);
  }
}
