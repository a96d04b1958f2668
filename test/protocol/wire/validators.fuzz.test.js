// The build shortens the code that ajv writes. These hold the result to plain ajv, on the published schema.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { paramsValidators, resultValidators } from "../../../protocol/validators.generated.js";
import { fuzz } from "../../support/fuzz.js";
import { ROOT } from "../../support/scratch.js";

const { $defs, "x-methods": methods } = JSON.parse(readFileSync(join(ROOT, "dist/protocol.schema.json"), "utf8"));

/** The build tells ajv which field of a union names the variant. */
function withDiscriminator(_, schema) {
  const fields = schema?.oneOf?.[0].properties ?? {};
  const propertyName = Object.keys(fields).find((name) => "const" in fields[name]);
  return propertyName ? { ...schema, type: "object", discriminator: { propertyName } } : schema;
}
const ajv = new Ajv({ strict: false, discriminator: true, inlineRefs: false });
ajv.addSchema(JSON.parse(JSON.stringify({ $defs }), withDiscriminator), "all");

const ANY = fc.constantFrom(null, true, -1, 0.5, "", "a/b~", [], [null], {}, { kind: "other" });
const OF_TYPE = {
  null: () => fc.constant(null),
  boolean: () => fc.boolean(),
  integer: () => fc.nat(3),
  number: () => fc.nat(3),
  string: () => fc.constant("a"),
  array: ({ items = {} }) => fc.array(nearly(items), { maxLength: 2 }),
  object: ({ properties, required = [], additionalProperties = {} }) =>
    properties
      ? fc.record(Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, nearly(field)])), {
          requiredKeys: required,
        })
      : fc.dictionary(fc.constantFrom("0", "a/b~"), nearly(additionalProperties), { maxKeys: 2 }),
};

function fitting(schema) {
  const { $ref, type, oneOf, anyOf } = schema;
  if ($ref) return fitting($defs[$ref.split("/").at(-1)]);
  if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (oneOf ?? anyOf) return fc.oneof(...(oneOf ?? anyOf).map(fitting));
  return type ? fc.oneof(...[type].flat().map((each) => OF_TYPE[each](schema))) : ANY;
}

/** Now and then a part is wrong, at any depth. */
const nearly = (schema) => fc.oneof({ arbitrary: fitting(schema), weight: 20 }, { arbitrary: ANY, weight: 1 });

const faultOf = ({ instancePath, message, params }) => ({
  instancePath,
  message: params.allowedValues ? `${message}: ${params.allowedValues.join(", ")}` : message,
});

const CASES = Object.entries({ params: paramsValidators, result: resultValidators }).flatMap(([part, validators]) =>
  Object.entries(validators).map(([method, validate]) => [part, method, validate]),
);

test.each(CASES)("the %s of %s gets the verdict and the faults that plain ajv gives", (part, method, validate) => {
  const plain = ajv.getSchema(`all${methods[method][part].$ref}`);
  const agrees = fc.property(nearly(methods[method][part]), (value) => {
    expect(validate(value)).toBe(plain(value));
    expect(validate.errors ?? []).toEqual((plain.errors ?? []).map(faultOf));
  });
  fc.assert(agrees, fuzz(300));
});
