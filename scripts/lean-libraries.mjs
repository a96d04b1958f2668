// Smaller entries into libraries, for the bundles that a person waits for. A name that is missing here fails the build.
import { createRequire } from "node:module";
import { dirname } from "node:path";

const filesOf = (library) => dirname(createRequire(import.meta.url).resolve(library));
const JSON_RPC_FILES = filesOf("vscode-jsonrpc");
const GRAMMY_FILES = filesOf("grammy");

const ENTRIES = {
  // Its own entry is CommonJS, so all its streams and pipes would be bundled and run. protocol/wire/ uses none of them.
  "vscode-jsonrpc/node": `
    const timer = (start, stop) => (...given) => {
      const handle = start(...given);
      return { dispose: () => stop(handle) };
    };
    require("./ral.js").default.install({
      console,
      timer: { setImmediate: timer(setImmediate, clearImmediate), setTimeout: timer(setTimeout, clearTimeout) },
    });
    export const { CancellationTokenSource } = require("./cancellation.js");
    export const { createMessageConnection } = require("./connection.js");
    export const { Event } = require("./events.js");
    export const { ResponseError } = require("./messages.js");`,
  // An import of this module reads each of its properties. Reading `title` is slow, and can abort Node on Windows.
  "node:process": "export default process;",
  // Its client of the Bot API, without its framework for bots.
  grammy: `
    export const { Api } = require("./core/api.js");
    export const { GrammyError, HttpError } = require("./core/error.js");
    export const { InputFile } = require("./types.node.js");`,
};

/** In place of grammY's own dependencies. It is given a `fetch`, and no debug output may come near a token. */
const FOR_GRAMMY = {
  "abort-controller": "exports.AbortController = AbortController;",
  "node-fetch": "exports.default = undefined;",
  debug: "exports.debug = () => () => {};",
};

const filterOf = (table) => new RegExp(`^(${Object.keys(table).join("|")})$`);

export const leanLibraries = {
  name: "lean libraries",
  setup(build) {
    const namespace = "lean";
    build.onResolve({ filter: filterOf(ENTRIES) }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace } : undefined,
    );
    build.onResolve({ filter: filterOf(FOR_GRAMMY) }, ({ path, importer }) =>
      importer.startsWith(GRAMMY_FILES) ? { path, namespace } : undefined,
    );
    build.onLoad({ filter: /^/, namespace }, ({ path }) => ({
      contents: ENTRIES[path] ?? FOR_GRAMMY[path],
      resolveDir: path === "grammy" ? GRAMMY_FILES : JSON_RPC_FILES,
    }));
  },
};
