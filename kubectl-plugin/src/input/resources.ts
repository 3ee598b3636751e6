import { type DocumentAnalysis, scopeEntries } from '@yurt-toolkit/core/engine';
import type { ScopeEntry } from '@yurt-toolkit/core/kinds';
import { count } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { otherKinds } from '../reporters/index.js';
import { printError, printNote, printWarning } from '../terminal/index.js';
import type { CheckedInput } from './check.js';

/**
 * The OpenYurt resources of checked input, for a command that prints something made from them; or
 * the status to exit with, since a part of the result could be mistaken for the whole.
 */
export function usableResources({ documents, report }: CheckedInput): ScopeEntry[] | ExitStatus {
  const { errors, fixable } = report.summary;
  if (report.status !== exitStatus.success) {
    const repair = fixable > 0 ? ` "kubectl yurt validate --fix" can repair ${fixable}.` : '';
    if (errors > 0)
      printError(`Nothing was printed: the input has ${count(errors, 'error')}.${repair}`);
    return report.status;
  }

  // What remains wrong here has had its finding silenced.
  const unusable = documents.filter(isUnusable);
  for (const analysis of unusable) {
    printError(`${placeOf(analysis)}: This document cannot be used, ${causeOf(analysis)}`);
  }
  if (unusable.length > 0) return exitStatus.refused;
  for (const analysis of documents.filter(isReinterpreted)) {
    printWarning(
      `${placeOf(analysis)}: This document has silenced findings. It was taken as it seems to be meant, without its unknown fields.`,
    );
  }

  const objects = documents.flatMap((document) => document.objects);
  const others = objects.filter(({ ours }) => !ours).length;
  if (others === objects.length) printWarning('The input holds no OpenYurt resource.');
  if (others > 0) printNote(`Left out ${otherKinds(others)}.`);
  return documents.flatMap(scopeEntries);
}

function isUnusable({ readable, objects }: DocumentAnalysis): boolean {
  return !readable || objects.some(({ ours, resource }) => ours && !resource);
}

function causeOf({ objects }: DocumentAnalysis): string {
  return objects.some(({ variables, misshapen }) => variables && !misshapen)
    ? 'since a variable stands for a whole list, map or field in it. Substitute that first.'
    : 'for a finding that is silenced. Turn its rule back on to see it.';
}

function isReinterpreted({ reindented, objects }: DocumentAnalysis): boolean {
  return reindented !== undefined || objects.some(({ misshapen }) => misshapen);
}

function placeOf({ document }: DocumentAnalysis): string {
  return `${document.file}:${document.line}`;
}
