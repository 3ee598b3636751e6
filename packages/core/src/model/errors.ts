/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Input past one of the stated limits. */
export class LimitError extends UserError {
  override name = 'LimitError';
}
