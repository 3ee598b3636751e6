import { quote, UserError } from '@yurt-toolkit/core/model';
import { isWorkloadKind, type Kind, kindNamedBy } from '@yurt-toolkit/schemas';

export interface Subject {
  readonly kind: Kind;
  readonly name: string;
}

export function readSubject(text: string): Subject {
  const [typed = '', name, ...rest] = text.split('/');
  const definition = kindNamedBy(typed);
  if (definition && isWorkloadKind(definition.kind) && name && rest.length === 0) {
    return { kind: definition.kind, name };
  }
  throw new UserError(
    `${quote(text)} names no set. Write "yurtappset/NAME" or "yurtappdaemon/NAME", and put -f before a file.`,
  );
}
