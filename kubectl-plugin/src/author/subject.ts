import { quote, UserError } from '@yurt-toolkit/core/model';
import { definitions, type Kind } from '@yurt-toolkit/schemas';

export interface Subject {
  readonly kind: Kind;
  readonly name: string;
}

const settable: readonly Kind[] = ['YurtAppSet', 'YurtAppDaemon', 'UnitedDeployment'];

export function readSubject(text: string): Subject {
  const [typed = '', name, ...rest] = text.split('/');
  const [word] = typed.toLowerCase().split('.');
  const definition = definitions.find(({ kind, plural, shortNames }) =>
    [kind.toLowerCase(), plural, ...shortNames].some((spelling) => spelling === word),
  );
  if (definition && settable.includes(definition.kind) && name && rest.length === 0) {
    return { kind: definition.kind, name };
  }
  throw new UserError(
    `${quote(text)} names no set. Write "yurtappset/NAME" or "yurtappdaemon/NAME", and put -f before a file.`,
  );
}
