/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** What was asked cannot be done as things stand. The message says why, and what can. */
export class Refusal extends UserError {
  override name = 'Refusal';
}

/** Input past one of the stated limits. */
export class LimitError extends UserError {
  override name = 'LimitError';
}
