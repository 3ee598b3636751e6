import { onTestFinished } from 'vitest';
import { folderWith } from '../harness/plugin.js';
import { Editor } from './editor.js';

/** An editor on a new folder that holds the files, once they are indexed. It ends with the test. */
export async function editorWith(
  files: Record<string, string> = {},
  params?: object,
): Promise<Editor> {
  const editor = new Editor(folderWith(files));
  onTestFinished(() => editor.stop());
  await editor.initialize(params);
  await editor.indexed();
  return editor;
}

const severities = [undefined, 'error', 'warning', 'info'];

/** A diagnostic in the terms of `validate -o json`. */
export function asPlugin({ range: { start, end }, severity, code, message }) {
  return {
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
    severity: severities[severity],
    rule: code,
    message,
  };
}

export function pool(name: string, labels = '{}'): string {
  return `apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: ${name}
  labels: ${labels}
spec:
  type: Edge
`;
}

/** `choice` is the line that chooses the pools; `rest` follows the template. */
export function appSet(choice: string, rest = '', name = 'web'): string {
  return `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: ${name}
spec:
  ${choice}
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels: {app: web}
        spec:
          replicas: 2
          selector:
            matchLabels: {app: web}
          template:
            metadata:
              labels: {app: web}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
${rest}`;
}
