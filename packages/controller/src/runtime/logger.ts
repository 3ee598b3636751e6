import { ClusterError, messageOf } from '@yurt-toolkit/cluster';
import { sanitizeLines } from '@yurt-toolkit/core/model';
import { pino } from 'pino';

type LogMethod = (fields: Record<string, unknown>, message: string) => void;

/** A pino logger is one. */
export interface Logger {
  readonly debug: LogMethod;
  readonly info: LogMethod;
  readonly warn: LogMethod;
  readonly error: LogMethod;
}

/** pino's JSON lines on stderr. */
export function createLogger(level: keyof Logger = 'info'): Logger {
  const write = (line: string): void => void process.stderr.write(sanitizeLines(line));
  return pino({ level, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}

/** A logger that adds `shared` to every line. */
export function withFields(log: Logger, shared: Record<string, unknown>): Logger {
  const at =
    (level: keyof Logger): LogMethod =>
    (fields, message) =>
      log[level]({ ...shared, ...fields }, message);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

/** The cluster's failures explain themselves. Any other is our fault, and needs its stack. */
export function logFailure(log: Logger, fields: Record<string, unknown>, error: unknown): void {
  if (error instanceof ClusterError) log.warn(fields, error.message);
  else log.error({ ...fields, err: error }, messageOf(error));
}
