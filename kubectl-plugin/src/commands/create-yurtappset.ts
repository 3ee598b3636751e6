import {
  isOrdinaryWorkload,
  setFromImage,
  setFromWorkloads,
  type SetRequest,
} from '@yurt-toolkit/core/author';
import { analyseFile, diagnose, type DocumentAnalysis } from '@yurt-toolkit/core/engine';
import { createScope } from '@yurt-toolkit/core/kinds';
import { quoteSome, textAt, UserError } from '@yurt-toolkit/core/model';
import { readCount, readSelector } from '../author/flags.js';
import { printNew, reportFaults } from '../author/print-new.js';
import type { CreateSetOptions } from '../definitions/create.js';
import { openInput, settingsHere } from '../input/index.js';
import { printNote } from '../terminal/index.js';

export function run([name = '']: string[], options: CreateSetOptions): Promise<void> {
  const { image, from, namespace, replicas, port } = options;
  const settings = settingsHere(options);
  const pools = options.pools && [...new Set(options.pools)];
  const request = { name, namespace, pools, selector: readSelector(options.selector), settings };
  if (from !== undefined) return fromWorkloads(from, request, options);
  if (image === undefined) {
    throw new UserError('Say what the set runs, with "--image IMAGE" or "--from FILE".');
  }
  const { text } = setFromImage({
    ...request,
    image,
    replicas: replicas === undefined ? undefined : readCount('--replicas', replicas),
    port: port === undefined ? undefined : readCount('--port', port),
  });
  return printNew(text, options.output, settings);
}

async function fromWorkloads(
  paths: readonly string[],
  request: SetRequest,
  options: CreateSetOptions,
): Promise<void> {
  const input = await openInput(paths, options);
  const settings = { ...request.settings, checksKubernetesKinds: true };
  const scope = createScope([], { holdsOpenYurt: () => true });
  const files = input.sources.map((source) => {
    const text = source.read();
    const { documents, failures } = analyseFile(source.file, text, settings);
    // A warning comes again, once, for the set.
    const diagnostics = documents
      .filter(mayHoldWorkload)
      .flatMap((document) => diagnose(document, { scope, omitInfo: true }))
      .filter(({ severity, rule }) => severity === 'error' || rule === 'duplicate-key');
    return { file: source.file, text, documents, failures, diagnostics };
  });
  (await reportFaults(files, input.failures)).stopOnFaults('Nothing was printed');

  const objects = files.flatMap(({ documents }) => documents.flatMap((one) => one.objects));
  const places = objects.filter(({ value }) => isOrdinaryWorkload(value)).map(({ place }) => place);
  const others = objects.filter(({ value }) => !isOrdinaryWorkload(value));
  const kinds = [...new Set(others.flatMap(({ value }) => textAt(value, ['kind']) ?? []))];
  if (places.length === 0) {
    const found = kinds.length > 0 ? `, only ${quoteSome(kinds)}` : '';
    throw new UserError(`--from has no Deployment or StatefulSet${found}. Check its path.`);
  }
  const { text, notes } = setFromWorkloads(places, { ...request, nodePools: input.pools });
  await printNew(text, options.output, request.settings, input.pools);
  for (const note of notes) printNote(note);
  if (kinds.length > 0)
    printNote(
      `Objects of other kinds were left out: ${quoteSome(kinds)}. Keep them beside the set.`,
    );
}

function mayHoldWorkload({ readable, objects }: DocumentAnalysis): boolean {
  // A misspelt kind must not leave a site without its workload.
  const isLikeOne = (value: unknown): boolean =>
    /^(deploy|stateful)/i.test(textAt(value, ['kind']) ?? '');
  return !readable || objects.some(({ value }) => isLikeOne(value));
}
