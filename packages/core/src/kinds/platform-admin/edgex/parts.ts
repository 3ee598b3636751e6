import {
  type DeploymentSpec,
  kubernetesShape,
  type ServiceSpec,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import { isConfigMapKey, isDnsLabel, isDnsSubdomain } from '../../../kubernetes/index.js';
import {
  formatPath,
  isList,
  isObject,
  joinWords,
  type Path,
  quote,
  valueAt,
} from '../../../model/index.js';
import { decode } from '../../../schema/index.js';

export interface Component {
  readonly name: string;
  readonly deployment?: DeploymentSpec | undefined;
  readonly service?: ServiceSpec | undefined;
}

export interface Variables {
  readonly metadata: { readonly name: string };
  readonly data?: Readonly<Record<string, string>> | undefined;
}

/** What a framework, and each version in a catalogue, is made of. */
export interface Parts {
  readonly components: readonly Component[];
  readonly configMaps: readonly Variables[];
}

/** Data that cannot be read as parts. Its message is a sentence or two for the user. */
export class Malformed extends Error {
  override name = 'Malformed';

  constructor(path: Path, complaint: string) {
    super(path.length > 0 ? `${formatPath(path)}: ${complaint}` : complaint);
  }
}

/** Text that is not even YAML, so that OpenYurt cannot read it either. */
export class Unparsable extends Malformed {}

export function nameOfPart(part: Component | Variables): string {
  return 'name' in part ? part.name : part.metadata.name;
}

/** Checks unknown data as parts. Its methods throw `Malformed`. */
export class PartsReader {
  /** A sentence on each field that was passed over. */
  readonly remarks: string[] = [];

  constructor(private readonly target: Target) {}

  parts(value: unknown, path: Path): Parts {
    const read = <T extends Component | Variables>(
      key: string,
      readItem: (item: unknown, itemPath: Path) => T,
    ): T[] => {
      const names = new Set<string>();
      return listIn(valueAt(value, [key]), [...path, key]).map((item, index) => {
        const part = readItem(item, [...path, key, index]);
        const name = nameOfPart(part);
        if (names.has(name)) {
          throw new Malformed([...path, key, index], `${quote(name)} is listed twice. Remove one.`);
        }
        names.add(name);
        return part;
      });
    };
    return {
      components: read('components', (item, itemPath) => this.component(item, itemPath)),
      configMaps: read('configMaps', readVariables),
    };
  }

  component(value: unknown, path: Path): Component {
    const { name, deployment, service } = mapWith(['name', 'deployment', 'service'], value, path);
    if (typeof name !== 'string' || !isDnsLabel(name)) {
      const complaint = 'A component needs a name of lowercase letters, digits and "-".';
      throw new Malformed([...path, 'name'], complaint);
    }
    const [pods, ports] = [kubernetesShape('DeploymentSpec'), kubernetesShape('ServiceSpec')];
    return {
      name,
      deployment: this.spec(deployment, pods, [...path, 'deployment']),
      service: this.spec(service, ports, [...path, 'service']),
    };
  }

  private spec(written: unknown, shape: Shape, path: Path): object | undefined {
    if (written === undefined || written === null) return undefined;
    const { value, findings, fatal } = decode(written, shape, this.target);
    const [fault] = fatal;
    if (fault) throw new Malformed([...path, ...fault.path], fault.message);
    for (const finding of findings) {
      this.remarks.push(`${formatPath([...path, ...finding.path])}: ${finding.message}`);
    }
    return value as object;
  }
}

function readVariables(value: unknown, path: Path): Variables {
  const name = valueAt(value, ['metadata', 'name']);
  if (typeof name !== 'string' || !isDnsSubdomain(name)) {
    const complaint = 'A ConfigMap needs a name of lowercase letters, digits, "-" and ".".';
    throw new Malformed([...path, 'metadata', 'name'], complaint);
  }
  const data = valueAt(value, ['data']) ?? {};
  if (!isObject(data)) throw new Malformed([...path, 'data'], 'Write a map of keys to text here.');
  for (const [key, text] of Object.entries(data)) {
    const at = [...path, 'data', key];
    if (!isConfigMapKey(key)) throw new Malformed(at, 'Use letters, digits, "-", "_" and ".".');
    if (typeof text !== 'string') throw new Malformed(at, 'It must be text. Put it in quotes.');
  }
  const isEmpty = Object.keys(data).length === 0;
  return { metadata: { name }, data: isEmpty ? undefined : (data as Record<string, string>) };
}

export function listIn(value: unknown, path: Path): unknown[] {
  if (value === undefined || value === null) return [];
  if (!isList(value)) throw new Malformed(path, 'Write a list here.');
  return value;
}

/** A misspelt key would otherwise read as a part that was taken out. */
export function mapWith(
  keys: readonly string[],
  value: unknown,
  path: Path,
): Record<string, unknown> {
  const known = joinWords(keys.map(quote), 'and');
  if (!isObject(value)) throw new Malformed(path, `Write a map here, with ${known}.`);
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray !== undefined) throw new Malformed([...path, stray], `Only ${known} belong here.`);
  return value;
}
