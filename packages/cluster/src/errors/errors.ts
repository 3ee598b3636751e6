import { UserError } from '@yurt-toolkit/core/model';

/** Why no usable answer came from the API server. After the last three, a write may have been made. */
const connectionProblems = [
  'kubeconfig',
  'credential',
  'certificate',
  'unreachable',
  'interrupted',
  'timeout',
  'bad-answer',
] as const;
type ConnectionProblem = (typeof connectionProblems)[number];

/** Why the API server refused a request. */
export type ApiProblem =
  | 'unauthorized'
  | 'forbidden'
  /** The object, or the namespace to create it in, does not exist. */
  | 'not-found'
  /** The kind or its version does not exist: a missing or stale CRD. */
  | 'not-served'
  | 'already-exists'
  /** The object changed since it was read, or another manager owns a field. */
  | 'conflict'
  /** The resource version or page token is too old: list again. */
  | 'expired'
  | 'invalid'
  | 'throttled'
  | 'admission-webhook'
  | 'conversion-webhook'
  | 'server';

export type Explanation = readonly [problem: ApiProblem, message: string];

/** Its message is one line, with the cause and the next step, and holds no secret. */
export class ClusterError extends UserError {
  override name = 'ClusterError';

  constructor(
    readonly problem: ConnectionProblem | ApiProblem,
    message: string,
  ) {
    super(message);
  }
}

export interface StatusCause {
  readonly reason: string;
  readonly field: string;
  readonly message: string;
}

/** What the API server said, each text on one line and without a Secret's values. */
export interface ServerStatus {
  readonly code: number;
  readonly reason: string;
  readonly message: string;
  readonly causes: readonly StatusCause[];
  readonly retryAfterSeconds?: number | undefined;
}

/** A refusal by the API server. */
export class ApiError extends ClusterError {
  override name = 'ApiError';

  constructor(
    problem: ApiProblem,
    message: string,
    readonly status: ServerStatus,
  ) {
    super(problem, message);
  }
}

export function hasProblem(
  error: unknown,
  ...problems: readonly ClusterError['problem'][]
): boolean {
  return error instanceof ClusterError && problems.includes(error.problem);
}

/** Whether a failure is of the cluster or the way to it, and so would meet any other request too. */
export function isGeneral({ problem }: ClusterError): boolean {
  const general = ['unauthorized', 'throttled', 'server', ...connectionProblems];
  return general.includes(problem);
}

/** For `catch`: these problems give `undefined`, and any other failure is thrown on. */
export function ignoring(
  ...problems: readonly ClusterError['problem'][]
): (error: unknown) => undefined {
  return (error) => {
    if (!hasProblem(error, ...problems)) throw error;
    return undefined;
  };
}

/** Gives `undefined` for a read that RBAC forbids, or of a kind that the cluster lacks. */
export function ifReadable<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch(ignoring('forbidden', 'not-served'));
}
