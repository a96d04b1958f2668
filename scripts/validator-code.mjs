// Has ajv write validators as source code, without what only serves the fields of an error that nobody here reads.
import Ajv from "ajv";
import standaloneCode from "ajv/dist/standalone/index.js";

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
/** The least code that fits, with no brace outside its strings. */
const CODE = `(?:${STRING}|[^"{}])*?`;
const ERROR = String.raw`\{instancePath(?::(${CODE}))?,schemaPath:${STRING},keyword: ?${STRING},params:\{${CODE}\},message:(${CODE})(?:,propertyName:\w+)?\}`;
const FAILURE = new RegExp(String.raw`(\w+)\.errors = \[${ERROR}\];return false;|const (\w+) = ${ERROR};`, "g");
const CONTEXT_TAKEN = '{instancePath="", parentData, parentDataProperty, rootData=data}={}';
const CONTEXT_GIVEN = new RegExp(String.raw`\{instancePath(?::(${CODE}))?,parentData${CODE},rootData\}`, "g");
const FAIL =
  "function fail(validate, instancePath, message) { validate.errors = [{ instancePath, message }]; return false; }";

/** Only a fault's path and message are left. Every check stays as ajv wrote it. */
function shortened(code) {
  const names = new Map();
  function named(message) {
    if (!new RegExp(`^${STRING}$`).test(message)) return message;
    if (!names.has(message)) names.set(message, `message${names.size}`);
    return names.get(message);
  }
  const short = code
    .replace(FAILURE, (_, validate, path = "instancePath", message, error, errorPath = "instancePath", errorMessage) =>
      validate
        ? `return fail(${validate}, ${path}, ${named(message)});`
        : `const ${error} = { instancePath: ${errorPath}, message: ${named(errorMessage)} };`,
    )
    .replaceAll(CONTEXT_TAKEN, 'instancePath = ""')
    .replace(CONTEXT_GIVEN, (_, path = "instancePath") => path);
  const missed = /.{0,200}(?:schemaPath|parentData|rootData).{0,200}/.exec(short);
  if (missed) throw new Error(`ajv wrote code of a new shape. Update scripts/validator-code.mjs for:\n${missed}`);
  return [FAIL, ...Array.from(names, ([message, name]) => `const ${name} = ${message};`), short].join("\n");
}

/** A module that exports a validator for each of the `names` in `$defs`. */
export function validatorCode($defs, names) {
  const ajv = new Ajv({
    code: { source: true, esm: true },
    discriminator: true,
    strict: false,
    inlineRefs: false,
    unicode: false,
    logger: false,
  });
  // ajv's own error points into the schema for these values, which would keep all of the schema in the bundle.
  ajv.getKeyword("enum").error = {
    message: ({ schema }) => `must be equal to one of the allowed values: ${schema.join(", ")}`,
  };
  // Read as draft 7, which means the same for these schemas and makes much less code.
  ajv.addSchema({ $defs }, "all");
  return shortened(standaloneCode(ajv, Object.fromEntries(names.map((name) => [name, `all#/$defs/${name}`]))));
}
