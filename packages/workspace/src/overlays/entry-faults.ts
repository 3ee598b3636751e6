// The failures of kustomize that one entry of a kustomization causes.
import { parseSelector } from '@yurt-toolkit/core/kubernetes';
import { mapAt, textAt, valueAt } from '@yurt-toolkit/core/model';

interface EntryFault {
  /** kustomize's. What they capture is `named`. */
  readonly words: RegExp;
  /** The entry's path, with dots. */
  readonly field: RegExp;
  readonly fits: (entry: unknown, named: string) => boolean;
  /** The key of the entry at which it is shown. */
  readonly shownAt?: string;
  readonly message: (named: string) => string;
}

const generator = /^(configMap|secret)Generator\.\d+$/;
const isNamed = (entry: unknown, name: string): boolean => textAt(entry, ['name']) === name;
const isEqual = (entry: unknown, named: string): boolean => entry === named;

export const faultsOfEntries: readonly EntryFault[] = [
  {
    words: /kind should be Kustomization or Component/,
    field: /^kind$/,
    fits: (kind) => kind !== 'Kustomization' && kind !== 'Component',
    message: () => 'kustomize has no such kind. Write "Kustomization" or "Component".',
  },
  {
    words: /apiVersion for \w+ should be (\S+)/,
    field: /^apiVersion$/,
    fits: (version, wanted) => version !== wanted,
    message: (wanted) => `kustomize has no such version of this kind. Write ${wanted}.`,
  },
  {
    words: /resource with name (\S+) does not match a config/,
    field: /^replicas\.\d+$/,
    fits: isNamed,
    message: (name) =>
      `The build has no Deployment or StatefulSet ${name}. Check the name. For a resource of OpenYurt, use a patch or yurt-toolkit's kustomize component.`,
  },
  {
    words: /patch and path can't be set|must specify one of patch and path/,
    field: /^patches\w*\.\d+$/,
    fits: (entry) => !valueAt(entry, ['patch']) === !valueAt(entry, ['path']),
    message: () => 'A patch needs either "path" or "patch". Give it exactly one of them.',
  },
  {
    words: /must specify the target name/,
    field: /^patchesJson6902\.\d+$/,
    fits: (entry) => !valueAt(entry, ['target', 'name']),
    message: () => 'This patch needs a target with a name. Add it, or move the patch to "patches".',
  },
  {
    words: /unable to parse requirement/,
    field: /\.target\.(label|annotation)Selector$/,
    fits: (selector) => parseSelector(String(selector)) === undefined,
    message: () => 'kustomize cannot read this selector. Write it as in "app=web,tier!=test".',
  },
  {
    words: /error parsing regexp: .*`(?:\^\(\?:)?(.*?)(?:\)\$)?`/,
    field: /\.target\.(name|namespace|kind)$/,
    fits: (pattern, fault) => String(pattern).includes(fault),
    message: () => 'This is read as a regular expression, and is not one. Write ".*" for any text.',
  },
  {
    words: /(?:nothing selected by|multiple matches for selector) (\S+)/,
    field: /^replacements\.\d+\.source$/,
    fits: (source, id) =>
      id.startsWith(`${textAt(source, ['kind']) ?? '[noKind]'}.`) &&
      id.includes(`/${textAt(source, ['name']) ?? '[noName]'}.`),
    message: () => 'This source must match exactly one object of the build. Check its fields.',
  },
  {
    words: /fieldPath `(.*?)` is missing for replacement source/,
    field: /^replacements\.\d+\.source\.fieldPath$/,
    fits: isEqual,
    message: (path) => `The source has no field ${path}. Correct the path.`,
  },
  {
    words: /unable to find (?:or create )?field "?(\S+?)"? in replacement target/,
    field: /^replacements\..*\.fieldPaths\.\d+$/,
    fits: isEqual,
    message: (path) =>
      `The target has no field ${path}. Correct the path, or set "create: true" in its options.`,
  },
  {
    words: /var '\{(\S+) .*cannot be mapped/,
    field: /^vars\.\d+$/,
    fits: isNamed,
    message: (name) => `The build has no object for the variable ${name}. Check its "objref".`,
  },
  {
    words: /invalid literal source/,
    field: /Generator\.\d+\.literals\.\d+$/,
    fits: (literal) => !/^[^=]+=/.test(String(literal)),
    message: () => 'This literal has no key. Write it as "key=value".',
  },
  {
    words: /\w+ (\S+) illegally repeats the key/,
    field: generator,
    fits: isNamed,
    message: (name) => `The generator of ${name} has one key twice. Remove one.`,
  },
  {
    words: /a \w+ must have a name/,
    field: generator,
    fits: (entry) => !mapAt(entry, []).name,
    message: () => 'This generator has no name. Add one.',
  },
  {
    words: /Name:"([^"]*)".*cannot merge or replace/,
    field: generator,
    fits: (entry, name) => isNamed(entry, name) && !!valueAt(entry, ['behavior']),
    shownAt: 'behavior',
    message: (name) =>
      `No base has ${name} for this generator to change. Check its name and namespace, or remove "behavior".`,
  },
  {
    words: /Name:"([^"]*)".*behavior must be merge or replace/,
    field: generator,
    fits: (entry, name) => isNamed(entry, name) && !valueAt(entry, ['behavior']),
    message: (name) => `The build has ${name} already. Add "behavior: merge", or rename it.`,
  },
];
