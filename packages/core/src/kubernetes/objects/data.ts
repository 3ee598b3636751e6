// No message here may quote a value, since it may be a Secret's.
import type { ConfigMap, Secret } from '@yurt-toolkit/schemas';
import type { Field } from '../field.js';
import type { StringMap } from '../metadata.js';
import { isConfigMapKey } from '../names.js';

export function checkConfigMap({ data, binaryData }: ConfigMap, root: Field): void {
  checkKeys(data, root.at('data'));
  checkKeys(binaryData, root.at('binaryData'));
  checkEncoded(binaryData, root.at('binaryData'), 'data');
}

export function checkSecret({ data, stringData }: Secret, root: Field): void {
  checkKeys(data, root.at('data'));
  checkKeys(stringData, root.at('stringData'));
  checkEncoded(data, root.at('data'), 'stringData');
}

function checkKeys(entries: StringMap = {}, field: Field): void {
  for (const key of Object.keys(entries).filter((one) => !isConfigMapKey(one))) {
    const message = 'This key is not valid. Use at most 253 letters, digits, "-", "_" and ".".';
    field.at(key).report('invalid-name', message, { anchor: 'key' });
  }
}

function checkEncoded(entries: StringMap = {}, field: Field, plainField: string): void {
  for (const [key, value] of Object.entries(entries)) {
    const letters = value.replaceAll(/[\r\n]/g, '');
    if (letters.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(letters)) continue;
    const message = `The values under "${field.key}" must be in base64, and this one is not. Encode it, or move it under "${plainField}".`;
    field.at(key).report('malformed-string', message);
  }
}
