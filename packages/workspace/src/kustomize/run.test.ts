import { expect, it } from 'vitest';
import { reasonIn } from './run.js';

it.each([
  'invalid Kustomization: json: unknown field "resource"',
  "accumulating resources: accumulation err='accumulating resources from 'a': evalsymlink failure on 'C:\\new\\a': no such file': must build at directory",
  'yaml: unmarshal errors:\n\tline 2',
])('reads %j alike from kustomize and from a kubectl that logs it', (reason) => {
  const record = `E1231 07:09:11.755996    9648 run.go:72] "command failed" err=${JSON.stringify(reason)}\n`;
  expect(reasonIn(record)).toBe(reasonIn(`Error: ${reason}\n`));
});
