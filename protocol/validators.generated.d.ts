// scripts/generate.mjs writes the code for these from protocol/schemas.
import type { ValidateFunction } from "ajv";
import type { Details } from "./schemas/details.ts";
import type { MethodName, RequestName } from "./schemas/methods.ts";

export const paramsValidators: Record<MethodName, ValidateFunction>;
export const resultValidators: Record<RequestName, ValidateFunction>;
export const isDetails: (value: unknown) => value is Details;
