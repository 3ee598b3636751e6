import type * as cel from '@bufbuild/cel' with { 'resolution-mode': 'import' };
import type { strings } from '@bufbuild/cel/ext' with { 'resolution-mode': 'import' };
import type { RE2JS } from 're2js' with { 'resolution-mode': 'import' };

export function load(): typeof cel & { strings: typeof strings; RE2JS: typeof RE2JS };
