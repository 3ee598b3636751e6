// Completion and hover in a `.yurt.yaml`.
import { catalogue, isRuleId } from '@yurt-toolkit/core/engine';
import { type Path, securityLevels } from '@yurt-toolkit/core/model';
import type { Shape } from '@yurt-toolkit/schemas';
import { environmentKeys, ruleLevels, settingKeys } from '@yurt-toolkit/workspace';
import type { CompletionList, CompletionParams, Hover, HoverParams } from 'vscode-languageserver';
import { completeWith } from './completion/index.js';
import { keyOffer, valueOffer } from './completion/offers.js';
import type { KeySuggestion } from './completion/suggestion.js';
import type { OpenFile } from './context.js';
import { hoverWith } from './hover.js';
import { patternOf } from './pools/mentions.js';
import { kubernetesChoices, openyurtChoices } from './target.js';

type Key = (typeof settingKeys)[number] | (typeof environmentKeys)[number];

const text: Shape = { type: 'string' };
const list: Shape = { type: 'array', items: text };

/** The manual lists these too. */
export const settingMeanings: Record<Key, readonly [Shape, string]> = {
  openyurtVersion: [
    text,
    "The OpenYurt release whose judgement applies. `auto` takes the newest that runs each resource, and `embedded` is this toolkit's controller.",
  ],
  kubernetesVersion: [text, 'The Kubernetes version, which decides what fields exist.'],
  podSecurity: [
    text,
    'The Pod Security level of each namespace whose Namespace is not in the input, such as `baseline` or `restricted:v1.30`.',
  ],
  policies: [
    list,
    'The files or folders with the ValidatingAdmissionPolicies to judge workloads by.',
  ],
  rules: [{ type: 'map', values: text }, "Severities that replace the rules' own, by rule id."],
  ignore: [list, 'Patterns of paths to leave out, as in `.gitignore`.'],
  variables: [list, 'The names of the variables that a pipeline fills in, or `"*"` for all.'],
  environments: [list, 'Paths that have pools and a target of their own.'],
  paths: [list, "The environment's folders or files, from this folder and without wildcards."],
  nodepools: [list, "The files, folders or kustomizations that hold the environment's NodePools."],
};

export function completeSettings(file: OpenFile, params: CompletionParams): CompletionList {
  return completeWith(file, params, (writer) => {
    const { role, path, tree } = writer.slot;
    if (role === 'value') return valuesAt(path).map((value) => valueOffer({ value }, writer));
    const present = tree.childrenOf(path).map(({ step }) => step);
    return keysAt(path)
      .filter(({ key }) => !present.includes(key))
      .map((key) => ({
        ...keyOffer(key, writer),
        continues: valuesAt([...path, key.key]).length > 0,
      }));
  });
}

export function hoverOnSettings(file: OpenFile, params: HoverParams): Hover | null {
  return hoverWith(file, params, (path, { strong, prose }) => {
    const known = keysAt(path.slice(0, -1)).find(({ key }) => key === path.at(-1));
    if (known === undefined) return [];
    const { key, detail, documentation = '' } = known;
    return [strong(key) + (detail ? `: ${detail}` : ''), prose(documentation)];
  });
}

function keysAt(path: Path): KeySuggestion[] {
  const described = (key: Key): KeySuggestion => {
    const [shape, documentation] = settingMeanings[key];
    return { key, shape, documentation };
  };
  const pattern = patternOf(path);
  if (pattern === '') return settingKeys.map(described);
  if (pattern === 'environments.*') return environmentKeys.map(described);
  const rules = pattern === 'rules' ? Object.keys(catalogue).filter(isRuleId) : [];
  return rules.map((key) => {
    const { severity, summary } = catalogue[key];
    return { key, shape: text, detail: `${severity} by default`, documentation: summary };
  });
}

function valuesAt(path: Path): readonly string[] {
  if (path.length === 2 && path[0] === 'rules') return ruleLevels;
  if (path.at(-1) === 'podSecurity') return securityLevels;
  if (path.at(-1) === 'openyurtVersion') return openyurtChoices;
  return path.at(-1) === 'kubernetesVersion' ? kubernetesChoices : [];
}
