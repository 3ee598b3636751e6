import { formatPath, type Path } from '@yurt-toolkit/core/model';
import {
  hasField,
  kubernetesShape,
  type ObjectShape,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import type { Loose, Seed, Template } from './seeds.js';
import {
  keysByField,
  numbers,
  numbersOrStrings,
  quantities,
  strings,
  stringsByField,
} from './values.js';

/** A value in a workload, with what is needed to change it. */
interface Slot {
  path: Path;
  field: string;
  shape: Shape;
  holder: Loose;
  step: string | number;
}

/** Only the server writes these. */
const skippedFields = ['status', 'managedFields', 'creationTimestamp', 'deletionTimestamp'];

/** Makes an endless, repeatable series of slightly changed seeds. */
export class Mutator {
  private readonly randoms: Iterator<number>;
  /** What the seeds hold under each field name. Moving these about makes valid parts collide. */
  private readonly seen = new Map<Shape | string, unknown[]>();

  constructor(
    private readonly seeds: readonly Seed[],
    private readonly target: Target,
    seed: number,
  ) {
    this.randoms = randomNumbers(seed);
    for (const slot of seeds.flatMap(({ workload }) => this.slotsOf(workload))) {
      const key = keyOf(slot.shape, slot.field);
      this.seen.set(key, [...(this.seen.get(key) ?? []), slot.holder[slot.step]]);
    }
  }

  /** The name of a mutant says how it was made. */
  next(): Seed {
    const { name, workload: original } = this.pick(this.seeds);
    const workload = copy(original);
    const changes = [this.mutate(workload)];
    if (this.chance(0.25)) changes.push(this.mutate(workload));
    return { name: [name, ...changes].join(' | '), workload };
  }

  private mutate(workload: Template): string {
    const slots = this.slotsOf(workload);
    if (slots.length === 0) return 'nothing left to change';
    // The longer of two paths, since the frame around a seed's subject is the same in all of them.
    const [slot] = [this.pick(slots), this.pick(slots)].sort(
      (a, b) => b.path.length - a.path.length,
    );
    const { holder, step, shape, field, path } = this.chance(0.5) ? slot! : this.pick(slots);
    const describe = (change: string) => `${formatPath(path)}: ${change}`;

    if (this.chance(0.12)) {
      if (typeof step === 'number') holder.splice(step, 1);
      else Reflect.deleteProperty(holder, step);
      return describe('removed');
    }
    if (['object', 'array', 'map'].includes(shape.type) && this.chance(0.85)) {
      return describe(this.extend(holder[step], shape, field));
    }
    const siblings = slots.filter(
      (other) => other.field === field && other.shape.type === shape.type,
    );
    const sibling = this.pick(siblings);
    const borrows =
      siblings.length > 1 && shape.type !== 'object' && shape.type !== 'array' && this.chance(0.15);
    holder[step] = borrows ? copy(sibling.holder[sibling.step]) : this.make(shape, field);
    return describe(`set to ${JSON.stringify(holder[step])}`);
  }

  private extend(value: Loose, shape: Shape, field: string): string {
    let step: string | number = value.length;
    if (shape.type === 'array') {
      const repeats = value.length > 0 && this.chance(0.5);
      value.push(repeats ? copy(this.pick(value)) : this.make(shape.items, field));
    } else if (shape.type === 'map') {
      step = this.pick((this.chance(0.6) && keysByField[field]) || strings);
      value[step] = this.make(shape.values, field);
    } else if (shape.type === 'object') {
      const fields = this.fieldsOf(shape);
      const absent = fields.filter(([name]) => !(name in value));
      const [name, fieldShape] = this.pick(absent.length > 0 ? absent : fields);
      step = name;
      value[name] = this.make(fieldShape, name);
    }
    return `added ${JSON.stringify(step)} = ${JSON.stringify(value[step])}`;
  }

  private make(shape: Shape, field: string): unknown {
    const known = this.seen.get(keyOf(shape, field));
    const isScalar = !['object', 'array', 'map'].includes(shape.type);
    if (known && this.chance(isScalar ? 0.15 : 0.6)) return copy(this.pick(known));
    switch (shape.type) {
      case 'object':
      case 'map':
      case 'array': {
        const value = shape.type === 'array' ? [] : {};
        for (let parts = 0; parts < 3 && this.chance(0.65); parts++)
          this.extend(value, shape, field);
        return value;
      }
      case 'string':
        if (shape.enum && this.chance(0.7)) {
          return this.chance(0.8) ? this.pick(shape.enum) : this.pick(shape.enum).toLowerCase();
        }
        return this.pick(
          (this.chance(field === 'name' ? 0.15 : 0.6) && stringsByField[field]) || strings,
        );
      case 'quantity':
        return this.pick(quantities);
      case 'int-or-string':
        return this.pick(numbersOrStrings);
      case 'boolean':
        return this.chance(0.5);
      default:
        return this.pick(numbers);
    }
  }

  private slotsOf(workload: Template): Slot[] {
    const slots: Slot[] = [];
    const visit = (
      holder: Loose,
      step: string | number,
      shape: Shape,
      above: Path,
      field: string,
    ) => {
      const path = [...above, step];
      const value = holder[step];
      if (value === undefined) return;
      slots.push({ path, field, shape, holder, step });
      if (shape.type === 'object') {
        for (const [name, inner] of this.fieldsOf(shape)) visit(value, name, inner, path, name);
      } else if (shape.type === 'array') {
        for (const index of value.keys()) visit(value, index, shape.items, path, field);
      } else if (shape.type === 'map') {
        for (const key of Object.keys(value)) visit(value, key, shape.values, path, field);
      }
    };
    const { fields } = kubernetesShape(workload.kind);
    for (const field of ['metadata', 'spec'])
      visit(workload, field, fields.get(field)!.shape, [], field);
    return slots;
  }

  private fieldsOf(shape: ObjectShape): [string, Shape][] {
    return [...shape.fields]
      .filter(([name, field]) => hasField(field, this.target) && !skippedFields.includes(name))
      .map(([name, field]) => [name, field.shape]);
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.randoms.next().value % items.length]!;
  }

  private chance(probability: number): boolean {
    return this.randoms.next().value % 1000 < probability * 1000;
  }
}

function keyOf(shape: Shape, field: string): Shape | string {
  if (shape.type === 'object') return shape;
  const items = shape.type === 'array' && shape.items.type === 'object' ? shape.items.name : '';
  return `${field} ${shape.type} ${items}`;
}

function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

export function* randomNumbers(seed: number): Generator<number> {
  const stream = fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()), { noHistory: true }));
  yield* fc.sample(stream, { seed, numRuns: 1 })[0]!;
}
