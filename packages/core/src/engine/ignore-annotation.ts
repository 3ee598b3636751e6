import { valueAt } from '../model/index.js';

const annotationPath = ['metadata', 'annotations', 'yurt-toolkit/ignore'];

/** The rules that an object's annotation names, for where comments do not survive. */
export function rulesIgnoredBy(object: unknown): readonly string[] {
  const list = valueAt(object, annotationPath);
  return typeof list === 'string' ? list.split(/[\s,]+/) : [];
}
