import { hasField, type ObjectShape, type Target } from '@yurt-toolkit/schemas';
import { suggest, type Suggestion } from '../../model/index.js';
import { resembles } from './fit.js';

/** What another kind, version or standard calls the very same field, in lower case. */
const synonyms: ReadonlyMap<string, string> = new Map([
  ['imageclaim', 'targetImage'],
  ['nodepools', 'poolName'],
  ['op', 'operation'],
  ['poolname', 'nodepools'],
  ['targetimage', 'imageClaim'],
]);

/** Names from neighbouring fields, Docker Compose and everyday speech, in lower case. */
const confusions: ReadonlyMap<string, readonly string[]> = new Map([
  ['arguments', ['args']],
  ['cmd', ['command']],
  ['entrypoint', ['command']],
  ['environment', ['env']],
  ['envvars', ['env']],
  ['key', ['name']],
  ['kind', ['resource']],
  ['labels', ['matchLabels']],
  ['mounts', ['volumeMounts']],
  ['name', ['secretName', 'claimName', 'key']],
  ['nodepool', ['poolName', 'pools', 'nodepools']],
  ['nodepools', ['pools']],
  ['nodeselector', ['nodeSelectorTerm', 'nodepoolSelector']],
  ['path', ['mountPath']],
  ['pools', ['nodepools']],
  ['port', ['containerPort']],
  ['replicacount', ['replicas']],
  ['secretname', ['name']],
  ['strategy', ['updateStrategy', 'upgradeStrategy']],
  ['targetport', ['containerPort']],
  ['updatestrategy', ['strategy', 'upgradeStrategy']],
  ['workdir', ['workingDir']],
]);

const shortestFragment = 4;

/** The field of `shape` that an unknown key most likely stands for. */
export function likelyField(
  key: string,
  value: unknown,
  shape: ObjectShape,
  target: Target,
): Suggestion | undefined {
  const fields = [...shape.fields].filter(([, field]) => hasField(field, target));
  const names = fields.map(([name]) => name);
  const suited = fields.filter(([, field]) => resembles(value, field.shape)).map(([name]) => name);
  const lower = key.toLowerCase();

  const slip = suggest(key, names);
  if (slip?.word.toLowerCase() === lower) return slip;
  if (slip?.certain && suited.includes(slip.word)) return slip;
  const inflected = suited.find((name) => singular(name.toLowerCase()) === singular(lower));
  if (inflected !== undefined) return { word: inflected, certain: true };
  const synonym = synonyms.get(lower);
  if (synonym !== undefined && names.includes(synonym)) {
    return { word: synonym, certain: typeof value === 'string' };
  }

  const word =
    confusions.get(lower)?.find((name) => suited.includes(name)) ??
    slip?.word ??
    onlyOverlap(lower, suited);
  return word === undefined ? undefined : { word, certain: false };
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ch|ss|as)es$|(?<!s)s$/, '');
}

/** The one name that contains the key or is contained in it, as with `pullPolicy`. */
function onlyOverlap(lowerKey: string, names: readonly string[]): string | undefined {
  const overlapping = names.filter((name) => {
    const lowerName = name.toLowerCase();
    if (Math.min(lowerName.length, lowerKey.length) < shortestFragment) return false;
    return lowerName.includes(lowerKey) || lowerKey.includes(lowerName);
  });
  return overlapping.length === 1 ? overlapping[0] : undefined;
}
