// Stands in for the `tailscale` command. It keeps its daemon's state in the file that STAND_IN_TAILSCALE names, and
// changes the serve config as the real command does, including what that destroys: `serve` on a port turns its Funnel
// off, and so does removing the port's last handler.
const { readFileSync, renameSync, writeFileSync } = require("node:fs");

const path = process.env.STAND_IN_TAILSCALE;
const read = () => JSON.parse(readFileSync(path, "utf8"));
const args = process.argv.slice(2);
const flag = (name) => args.find((arg) => arg.startsWith(`--${name}=`))?.split("=")[1];

function fail(message) {
  console.error(message);
  process.exit(1);
}

function store(state) {
  if (state.deniesAccess)
    fail("sending serve config: Access denied: serve config denied\n\nUse 'sudo tailscale serve'.");
  const serve = Object.fromEntries(Object.entries(state.serve).filter(([, part]) => Object.keys(part).length > 0));
  writeFileSync(`${path}.new`, JSON.stringify({ ...state, serve }));
  renameSync(`${path}.new`, path);
}

function change() {
  const state = read();
  const port = flag("https") ?? "443";
  const key = `${state.name}:${port}`;
  const { TCP = {}, Web = {}, AllowFunnel = {}, Foreground = {} } = state.serve ?? {};
  const handlers = Web[key]?.Handlers ?? {};
  if (args.at(-1) === "off") {
    const mounts = flag("set-path") ? [flag("set-path")] : Object.keys(handlers);
    if (!handlers[mounts[0]]) fail("error: failed to remove web serve: handler does not exist");
    for (const mount of mounts) delete handlers[mount];
    if (Object.keys(handlers).length === 0) {
      delete Web[key];
      delete TCP[port];
      delete AllowFunnel[key];
    }
  } else {
    if (!args.includes("--bg")) fail("The stand-in serves only in the background.");
    if (TCP[port]?.TCPForward) fail("error: failed apply web serve: cannot serve web; already serving TCP");
    if (Object.values(Foreground).some((each) => each.TCP?.[port]))
      fail(`sending serve config: foreground listener already exists for port ${port}`);
    TCP[port] = { HTTPS: true };
    Web[key] = { Handlers: { ...handlers, [flag("set-path") ?? "/"]: { Proxy: args.at(-1) } } };
    delete AllowFunnel[key];
    console.log(`Available within your tailnet:\n\nhttps://${key}/\n|-- proxy ${args.at(-1)}\n`);
  }
  store({ ...state, serve: { TCP, Web, AllowFunnel, Foreground } });
}

const { name, backend, https, serve = null } = read();
if (backend === "none") fail("failed to connect to local tailscaled; it doesn't appear to be running");
if (args[0] === "status") console.log(JSON.stringify({ BackendState: backend, Self: { DNSName: `${name}.` } }));
else if (args[1] === "status") console.log(JSON.stringify(serve));
else if (backend !== "Running") fail(backend === "Stopped" ? "Tailscale is stopped." : "Logged out.");
else if (https === "on" || args.at(-1) === "off") change();
else {
  console.log("\nServe is not enabled on your tailnet.\nTo enable, visit:");
  console.log("\n         https://login.tailscale.example/f/serve?node=n1\n");
  // Only an admin is waited for. For anyone else the command changes nothing, and exits with 0.
  const look = () => (read().https === "on" ? change() : setTimeout(look, 20));
  if (https === "waits") look();
}
