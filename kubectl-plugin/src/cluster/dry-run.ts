/** What kubectl adds to each line of output, for each value of `--dry-run`. */
export const dryRunSuffixes = { none: '', client: ' (dry run)', server: ' (server dry run)' };
