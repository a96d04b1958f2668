// scripts/generate.mjs writes the code for these from protocol/schemas.
import type { Details } from "./schemas/details.ts";
import type { MethodName, RequestName } from "./schemas/methods.ts";

/** ajv's, with the two fields of an error that scripts/validator-code.mjs keeps. */
export interface Validator {
  (value: unknown): boolean;
  errors?: { instancePath: string; message: string }[] | null;
}

// Every method has a key. The bundles of the sidecar and of the extension have no validator for what they only send.
export const paramsValidators: Record<MethodName, Validator | undefined>;
export const resultValidators: Record<RequestName, Validator | undefined>;
export const isDetails: (value: unknown) => value is Details;
