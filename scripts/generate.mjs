// Turns the zod schemas into the published JSON Schema and into ajv validators, so that nothing compiles at start.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { z } from "zod";
import { validatorCode } from "./validator-code.mjs";

async function importTypeScript(entry) {
  const outfile = resolve("dist", `${entry.replaceAll("/", "-")}.mjs`);
  await build({ entryPoints: [entry], outfile, bundle: true, format: "esm", packages: "external" });
  try {
    return await import(pathToFileURL(outfile));
  } finally {
    rmSync(outfile);
  }
}

/** One document whose `$defs` hold each named schema and all that they share. */
function jsonSchemaOf(schemas, override) {
  const { $schema, properties, $defs } = z.toJSONSchema(z.object(schemas), {
    io: "input",
    override(context) {
      const { jsonSchema } = context;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      override?.(context);
    },
  });
  return { $schema, $defs: { ...properties, ...$defs } };
}

function forAjv({ zodSchema, jsonSchema }) {
  delete jsonSchema.description;
  // With a discriminator, ajv reports the faults of the one variant that was meant.
  const propertyName = zodSchema.def?.discriminator;
  if (propertyName && jsonSchema.oneOf) Object.assign(jsonSchema, { type: "object", discriminator: { propertyName } });
}

const validatorsOf = (schemas) => validatorCode(jsonSchemaOf(schemas, forAjv).$defs, Object.keys(schemas));

const nameOf = (method, part) =>
  `${method.replace(/(?:^|\/)(.)/g, (_, letter) => letter.toUpperCase())}${part === "params" ? "Params" : "Result"}`;

/** `entry` exports one schema. */
async function generateSettings(entry, outfile) {
  const [Settings] = Object.values(await importTypeScript(entry));
  const fields = JSON.stringify(jsonSchemaOf({ Settings }).$defs.Settings.properties);
  writeFileSync(outfile, `${validatorsOf({ isValid: Settings })}\nexport const fields = ${fields};\n`);
}

export async function generate() {
  mkdirSync("dist", { recursive: true });
  const { requests, notifications } = await importTypeScript("protocol/schemas/methods.ts");
  const methods = Object.entries({ ...requests, ...notifications });
  const having = (part) => methods.filter(([, method]) => method[part]);
  const schemas = Object.fromEntries(
    ["params", "result"].flatMap((part) => having(part).map(([name, method]) => [nameOf(name, part), method[part]])),
  );

  // A bundle that is only ever one end of a connection defines ONLY_END, and so drops the validators of what it sends.
  const table = (part) =>
    having(part).map(([name, { from }]) => {
      const sender = (from === "sidecar") === (part === "params") ? "sidecar" : "host";
      return `"${name}": typeof ONLY_END === "string" && ONLY_END === "${sender}" ? undefined : ${nameOf(name, part)}`;
    });
  writeFileSync(
    "protocol/validators.generated.js",
    `${validatorsOf({ ...schemas, isDetails: requests.ask.result.shape.details })}
export const paramsValidators = {${table("params")}};
export const resultValidators = {${table("result")}};\n`,
  );

  const reference = (name, part) => ({ $ref: `#/$defs/${nameOf(name, part)}` });
  const described = methods.map(([name, { from, result }]) => [
    name,
    { from, params: reference(name, "params"), result: result && reference(name, "result") },
  ]);
  const { $schema, $defs } = jsonSchemaOf(schemas);
  const published = {
    $schema,
    title: "pi-ask-sidecar protocol, version 1",
    "x-methods": Object.fromEntries(described),
    $defs,
  };
  writeFileSync("dist/protocol.schema.json", `${JSON.stringify(published, null, 1)}\n`);

  const { Entry } = await importTypeScript("server/journal/format.ts");
  writeFileSync("server/journal/validators.generated.js", validatorsOf({ isEntry: Entry }));

  await generateSettings("client-pi/settings-schema.ts", "client-pi/settings.generated.js");
  await generateSettings("protocol/settings/shared-schema.ts", "protocol/settings/shared.generated.js");
}
