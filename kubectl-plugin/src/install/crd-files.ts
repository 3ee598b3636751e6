import { builtIn } from '@yurt-toolkit/cluster';
import { type Crd, crdsInBackup } from '@yurt-toolkit/cluster/install';
import { contentOf } from '@yurt-toolkit/core/live';
import { count, isObject, type SourceDocument, textAt, UserError } from '@yurt-toolkit/core/model';
import { unpackLists } from '@yurt-toolkit/core/schema';
import { LineIndex, readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import type { InputOptions } from '../definitions/options.js';
import { openInput } from '../input/index.js';
import { printNote } from '../terminal/index.js';

/** The CRDs in files, or those that a backup holds. Of two with one name, the later counts. */
export async function readCrdFiles(
  paths: readonly string[],
  options: InputOptions,
): Promise<Crd[]> {
  const { sources, failures } = await openInput(paths, options);
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  const crds = new Map<string, Crd>();
  let others = 0;
  for (const document of sources.flatMap((each) => splitDocuments(each.file, each.read()))) {
    for (const object of objectsIn(document)) {
      if (textAt(object, ['kind']) !== builtIn.crds.kind) {
        others++;
        continue;
      }
      const crd = asCrd(object, document);
      crds.set(crd.metadata.name, crd);
    }
  }
  if (crds.size === 0) {
    throw new UserError(
      'The input holds no CustomResourceDefinition. Name the "crds" folder of a chart, or use "kubectl yurt apply" for other kinds.',
    );
  }
  if (others > 0) printNote(`Left out ${count(others, 'object')} of other kinds than CRD.`);
  return [...crds.values()];
}

function objectsIn(document: SourceDocument): readonly unknown[] {
  const { value, findings } = readDocument(document.text);
  if (value === undefined) {
    const [fault] = findings;
    const { line } = new LineIndex(document.text).positionAt(fault?.span.start ?? 0);
    throw new UserError(`${document.file}:${document.line + line - 1}: ${fault?.message ?? ''}`);
  }
  if (value === null) return [];
  return crdsInBackup(value) ?? unpackLists(value).map((listed) => listed.value);
}

function asCrd(object: unknown, { file, line }: SourceDocument): Crd {
  const { apiVersion, kind } = builtIn.crds;
  const name = textAt(object, ['metadata', 'name']);
  if (!isObject(object) || object.apiVersion !== apiVersion || !name || !isObject(object.spec)) {
    throw new UserError(
      `${file}:${line}: A CRD needs the apiVersion ${apiVersion}, a metadata.name and a spec. Use the release's file as it was published.`,
    );
  }
  return { apiVersion, kind, metadata: { ...contentOf(object).metadata, name }, spec: object.spec };
}
