import type { Call } from "../schemas/call.ts";

export const hasSecret = ({ questions }: Call): boolean => questions.some(({ secret }) => secret);
