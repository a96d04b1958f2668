// Smaller entries into two modules, for the bundles that a person waits for. A name that is missing here fails the build.
import { createRequire } from "node:module";
import { dirname } from "node:path";

const JSON_RPC_FILES = dirname(createRequire(import.meta.url).resolve("vscode-jsonrpc"));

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
};

export const leanLibraries = {
  name: "lean libraries",
  setup(build) {
    const namespace = "lean";
    const filter = new RegExp(`^(${Object.keys(ENTRIES).join("|")})$`);
    build.onResolve({ filter }, ({ path, kind }) => (kind === "import-statement" ? { path, namespace } : undefined));
    build.onLoad({ filter: /^/, namespace }, ({ path }) => ({ contents: ENTRIES[path], resolveDir: JSON_RPC_FILES }));
  },
};
