import { analyseFile } from '@yurt-toolkit/core/engine';
import { defaultSettings } from '@yurt-toolkit/core/model';
import { describe, expect, it } from 'vitest';
import { NewFields } from './new-fields.js';

const text = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web}
spec:
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec: {template: {spec: {quantumMode: true}}}
`;

function messagesOn(openyurt: 'embedded' | '1.7', isRead: boolean) {
  const settings = { ...defaultSettings, openyurt, kubernetes: 60 };
  const object = analyseFile('web.yaml', text, settings).documents[0]!.objects[0]!;
  const fields = new NewFields(undefined as never);
  if (isRead) fields.noteRead(object);
  return fields.settle(object, object.findings).map(({ message }) => message);
}

describe('a field that is newer than we know', () => {
  it('keeps its warning until the server has read it', () => {
    expect(messagesOn('embedded', false)).toEqual([expect.stringContaining('cannot be checked')]);
    expect(messagesOn('embedded', true)).toEqual([]);
  });

  it("is still lost under OpenYurt's manager", () => {
    expect(messagesOn('1.7', true)).toEqual([expect.stringContaining('drops it')]);
  });
});
