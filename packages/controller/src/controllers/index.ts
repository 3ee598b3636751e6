import type { ControllerDefinition } from '../runtime/controller.js';

export const controllers: readonly ControllerDefinition[] = [];
