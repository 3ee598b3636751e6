export const exitStatus = {
  success: 0,
  /** Errors were found, or an operation was refused. */
  refused: 1,
  /** Wrong usage, unreadable input, a limit passed or an unreachable cluster. */
  failed: 2,
} as const;

export type ExitStatus = (typeof exitStatus)[keyof typeof exitStatus];
