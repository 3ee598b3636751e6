import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildCrds } from '@yurt-toolkit/schemas/crds';

/** Saves the schema of the YurtAppSet CRD, which is all that a peer can know of the kind. */
export function writePeerSchema(folder: string): string {
  const crd = buildCrds().find(({ spec }) => spec.names.kind === 'YurtAppSet')!;
  const { schema } = crd.spec.versions.find(({ name }) => name === 'v1beta1')!;
  const file = join(folder, 'yurtappset.json');
  writeFileSync(file, JSON.stringify(schema.openAPIV3Schema));
  return file;
}
